//! Step 2: the two questions, side by side, and what they share.

mod columns;
mod design;
mod picker;
mod settings;
mod target;

use std::rc::Rc;

use yew::prelude::*;

use super::controls::{Fold, cautions, list, problem, quiet, report_invalid_field, step};
use super::form::Which;
use super::model::{Model, use_answer, use_model};
use super::state::Data;
use crate::worker::message::{Command, PlanView};
use columns::ColumnLists;

#[component]
pub fn QuestionStep() -> Html {
    let model = use_model();
    let content = model.state.data.as_ref().map(|data| {
        html! {
            <fieldset class="stack" disabled={!model.state.reading.is_empty()}>
                <div class="questions" key={data.overview.names_checksum}>
                    <Card which={Which::Compare} data={Rc::clone(data)} />
                    <Card which={Which::Rank} data={Rc::clone(data)} />
                </div>
                <div class="folds" key="folds">
                    <Fold title="Study design" gist={design::gist(&model.state.form.roles)}>
                        {design::view(&model)}
                    </Fold>
                    <Fold title="Settings" gist={settings::gist(&model.state.form)}>
                        {settings::view(&model)}
                    </Fold>
                </div>
            </fieldset>
        }
    });
    step(
        2,
        "Question",
        content.ok_or("Choose the groups to compare, or an outcome."),
    )
}

#[derive(PartialEq, Properties)]
struct CardProps {
    which: Which,
    data: Rc<Data>,
}

#[component]
fn Card(CardProps { which, data }: &CardProps) -> Html {
    let (model, which) = (use_model(), *which);
    let form = &model.state.form;
    let column = form.column(which);
    let search = use_state_eq(String::new);
    let command = (!column.is_empty()).then(|| Command::Plan {
        target: form.target(which),
        roles: form.roles.clone(),
        search: (*search).clone(),
    });
    let answer = use_answer::<PlanView>(command, data.id);
    let view = answer
        .clone()
        .and_then(Result::ok)
        .filter(|view| view.column == column);
    let (title, about, action) = match which {
        Which::Compare => (
            "Do two groups differ?",
            "One test of all the features together, then which of them matter (ts-AUC).",
            "Compare groups",
        ),
        Which::Rank => (
            "Which features are linked to an outcome?",
            "For many correlated features, such as genes, and few patients (ARMADA).",
            "Rank features",
        ),
    };
    let onclick = {
        let data = Rc::clone(data);
        model.callback(move |model, _| {
            if !report_invalid_field() {
                let request = model.state.form.request(which, &data.options);
                model.run(Rc::clone(&data), request, None);
            }
        })
    };
    html! {
        <div class="question stack" role="group" aria-label={title}>
            <div class="about"><h3>{title}</h3>{quiet(about)}</div>
            {target::view(&model, which, view.as_deref())}
            if let Some(Err(message)) = &answer {
                {problem(message, Html::default())}
            }
            if let Some(view) = &view {
                {plan(&model, view)}
                <ColumnLists view={Rc::clone(view)} {search} />
            }
            <button class="primary" {onclick} disabled={column.is_empty()}>{action}</button>
        </div>
    }
}

fn plan(model: &Model, PlanView { plan, .. }: &PlanView) -> Html {
    html! {
        <>
            if let Some(error) = &plan.problem {
                {problem(&error.message, Html::default())}
            } else {
                {target::groups(plan)}
            }
            if !plan.account.facts.is_empty() {
                <div class="quiet">{list(&plan.account.facts)}</div>
            }
            if let Some(repeats) = &plan.repeats {
                {design::visit(model, repeats)}
            }
            {cautions(&plan.account.warnings)}
            {design::balance(plan)}
        </>
    }
}
