//! From the file's rows to the patients analysed. Each count opens its rows.

use std::rc::Rc;

use yew::prelude::*;

use crate::phrases::{count, counted};
use crate::report::document::{Cell, DataTable};
use crate::report::study::{Sentences, balance_tables, is_unasked};
use crate::study::{Headcount, Plan};
use crate::ui::controls::{Fold, cautions, list, quiet};
use crate::ui::model::{use_answer, use_model};
use crate::worker::message::{Command, FlowRows, PlanView, Stage};

const PAGE_ROWS: usize = 100;

#[derive(PartialEq, Properties)]
pub struct FlowProps {
    pub view: Rc<PlanView>,
}

#[component]
pub fn Flow(FlowProps { view }: &FlowProps) -> Html {
    let (plan, open) = (&view.plan, use_state_eq(|| None::<(String, bool)>));
    let account = &plan.account;
    let losses = account.flow.iter().map(|loss| {
        let lost = Headcount {
            rows: loss.rows,
            patients: loss.patients,
        };
        (
            format!("Left out because {}", loss.step),
            lost,
            Some(if is_unasked(loss) {
                "loss unasked"
            } else {
                "loss"
            }),
        )
    });
    let end = |text: &str, headcount: Option<Headcount>| {
        headcount.map(|headcount| (text.to_owned(), headcount, None))
    };
    let lines = end("In the file", account.in_file)
        .into_iter()
        .chain(losses)
        .chain(end("Analysed", account.analysed));
    // A line stays open by its text, since its place changes with the choices.
    let line = |(index, (text, headcount, class)): (
        usize,
        (String, Headcount, Option<&'static str>),
    )| {
        let button = |size: String, counts_patients: bool| {
            let (own, setter) = (Some((text.clone(), counts_patients)), open.setter());
            let is_open = *open == own;
            let onclick = move |_| setter.set(own.clone().filter(|_| !is_open));
            html! {
                <button class="link" aria-label={format!("{size}: {text}")}
                    aria-expanded={is_open.to_string()} {onclick}>{size}</button>
            }
        };
        let opened = open.as_ref().filter(|(own, _)| *own == text);
        html! {
            <li>
                <div class={classes!("line", class)}>
                    <span>{&text}</span>
                    {button(counted(headcount.rows, "row"), false)}
                    if headcount.patients > 0 { {button(counted(headcount.patients, "patient"), true)} }
                </div>
                if let Some(&(_, counts_patients)) = opened {
                    <StageRows view={Rc::clone(view)} stage={Stage { index, counts_patients }} />
                }
            </li>
        }
    };
    // What was done to the rows is not settled while there is a doubt.
    let notes = if plan.doubts.is_empty() {
        Sentences::of_notes(account)
    } else {
        Sentences::default()
    };
    html! {
        <div class="flow stack" role="group" aria-label="Who is analysed">
            <h3>{"Who is analysed"}</h3>
            if !plan.doubts.is_empty() {
                {quiet("These counts may change with your answer below.")}
            }
            <ol>{ for lines.enumerate().map(line) }</ol>
            if !notes.facts.is_empty() { <div class="quiet">{list(&notes.facts)}</div> }
            {cautions(&notes.caveats)}
            {balance(plan)}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct StageRowsProps {
    view: Rc<PlanView>,
    stage: Stage,
}

#[component]
fn StageRows(StageRowsProps { view, stage }: &StageRowsProps) -> Html {
    let (model, shown) = (use_model(), use_state_eq(|| PAGE_ROWS));
    let command = Command::FlowRows {
        asked: Box::new(view.asked.clone()),
        stage: *stage,
        range: 0..*shown,
    };
    let revision = model.state.data.as_ref().map_or(0, |data| data.id);
    let Some(Ok(found)) = use_answer::<FlowRows>(Some(command), revision) else {
        return Html::default();
    };
    let headings = ["Row".into()]
        .into_iter()
        .chain(found.columns.iter().cloned());
    let rest = found.total - found.rows.len();
    let onclick = move |_| shown.set(*shown + PAGE_ROWS);
    html! {
        <>
            {table("The rows".into(), headings.collect(), &found.rows, false)}
            if rest > 0 {
                <button class="small" {onclick}>{format!("Show more of the other {}", count(rest))}</button>
            }
        </>
    }
}

fn balance(plan: &Plan) -> Html {
    let groups = Vec::from_iter(plan.groups.iter().map(|group| group.name.clone()));
    let fold = |own: DataTable| {
        let rows = Vec::from_iter(
            own.rows
                .iter()
                .map(|row| row.iter().map(Cell::to_string).collect()),
        );
        html! {
            <Fold title={own.title.clone()}>
                {table(own.title, own.columns, &rows, true)}
                {quiet(own.caption)}
            </Fold>
        }
    };
    balance_tables(&plan.account, &groups)
        .into_iter()
        .map(fold)
        .collect()
}

fn table(label: String, headings: Vec<String>, rows: &[Vec<String>], has_counts: bool) -> Html {
    let class = |at: usize| (has_counts && at > 0).then_some("number");
    let heading =
        |(at, text): (usize, String)| html! { <th scope="col" class={class(at)}>{text}</th> };
    let cell = |(at, text): (usize, &String)| html! { <td class={class(at)}>{text}</td> };
    let row = |cells: &Vec<String>| html! { <tr>{ for cells.iter().enumerate().map(cell) }</tr> };
    html! {
        <div class="result-table scroller columns" tabindex="0" role="group" aria-label={label}>
            <table>
                <thead><tr>{ for headings.into_iter().enumerate().map(heading) }</tr></thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table>
        </div>
    }
}
