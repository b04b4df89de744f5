//! One recording at a time, and the files that deserve a look.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Recordings;
use crate::analysis::sway::{Fate, FileAccount};
use crate::report::document::Figure;
use crate::report::format::{count, counted};
use crate::report::sway::flag;
use crate::ui::controls::{Fold, Select, cautions, problem, quiet, tick};
use crate::ui::download;
use crate::ui::model::{Model, use_answer, use_model};
use crate::ui::results::FigureView;
use crate::worker::message::Command;
use crate::worker::recordings::Detail;

/// The menu lists this many files around the one shown.
const MENU_FILES: usize = 500;
const OPEN_DOUBTS: usize = 3;
const LISTED_DOUBTS: usize = 100;

#[derive(PartialEq, Properties)]
pub struct ViewerProps {
    pub recordings: Rc<Recordings>,
    /// A file's name, and whether to use it.
    pub on_use: Callback<(String, bool)>,
}

/// Why a file deserves a look, in a word or two.
fn doubts(file: &FileAccount) -> Vec<&'static str> {
    match file.fate {
        Fate::Unusable(_) => vec!["Left out"],
        Fate::Used => file.flags.iter().map(|&one| flag(one).0).collect(),
        Fate::Spare(_) | Fate::SubjectTable => Vec::new(),
    }
}

#[component]
pub fn Viewer(ViewerProps { recordings, on_use }: &ViewerProps) -> Html {
    let files = &recordings.view.files;
    let shown = use_state_eq(|| {
        files
            .iter()
            .position(|file| file.fate == Fate::Used)
            .unwrap_or(0)
    });
    let at = (*shown).min(files.len() - 1);
    let go = |to: usize| {
        let shown = shown.setter();
        Callback::from(move |_: MouseEvent| shown.set(to))
    };
    let doubtful: Vec<usize> = (0..files.len())
        .filter(|&at| !doubts(&files[at]).is_empty())
        .collect();
    let doubt = |&at: &usize| {
        let cause = match &files[at].fate {
            Fate::Unusable(why) => format!(" was left out. {why}"),
            _ => files[at]
                .flags
                .iter()
                .fold(":".into(), |all: String, &one| all + " " + &flag(one).1),
        };
        html! { <li><button class="link" onclick={go(at)}>{&files[at].name}</button>{cause}</li> }
    };
    let (open, folded) = doubtful.split_at(doubtful.len().min(OPEN_DOUBTS));
    let first = at - at % MENU_FILES;
    let entry = |file: &FileAccount| {
        [&[file.name.as_str()][..], &doubts(file)]
            .concat()
            .join(" · ")
    };
    let options: Vec<String> = files[first..].iter().take(MENU_FILES).map(entry).collect();
    let on_select = shown
        .setter()
        .to_callback()
        .reform(move |index| first + index);
    let next_doubt = doubtful
        .iter()
        .find(|&&other| other > at)
        .or(doubtful.first());
    let file = &files[at];
    let name = file.name.clone();
    let mut labels = file.labels.clone();
    labels.retain(|label| !label.is_empty());
    html! {
        <>
            if !open.is_empty() {
                <div class="note caution stack">
                    <ul>{ for open.iter().map(doubt) }</ul>
                    if !folded.is_empty() {
                        <Fold title={format!("{} to check", counted(folded.len(), "more file"))}>
                            <ul>{ for folded.iter().take(LISTED_DOUBTS).map(doubt) }</ul>
                        </Fold>
                    }
                </div>
            }
            <Fold title="Each recording" open={!recordings.view.layouts.is_empty()}>
                <div class="row">
                    <Select label="Recording" bare=true {options} selected={at - first} {on_select} />
                    <button class="small" aria-label="Previous recording" onclick={go((at + files.len() - 1) % files.len())}>{"Previous"}</button>
                    <button class="small" aria-label="Next recording" onclick={go((at + 1) % files.len())}>{"Next"}</button>
                    if let Some(&next) = next_doubt { <button class="small" onclick={go(next)}>{"Next to check"}</button> }
                    <span class="quiet" role="status">
                        {format!("{} of {}", count(at + 1), count(files.len()))}
                        if !labels.is_empty() { {format!(" · Subject {}", labels.join(" · "))} }
                    </span>
                    if !file.labels.is_empty() {
                        {tick("Use this recording", "", !recordings.choices.design.leave_out.contains(&name), on_use.reform(move |is| (name.clone(), is)))}
                    }
                </div>
                {match &file.fate {
                    Fate::Used => Html::default(),
                    Fate::SubjectTable => quiet("This is the subject table."),
                    Fate::Spare(why) | Fate::Unusable(why) => html! { <p class="note">{format!("Not in the table. {why}")}</p> },
                }}
                {cautions(&Vec::from_iter(file.flags.iter().map(|&one| flag(one).1)))}
                <Traces file={at} revision={recordings.id} />
            </Fold>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct TracesProps {
    file: usize,
    revision: u32,
}

#[component]
fn Traces(props: &TracesProps) -> Html {
    let model = use_model();
    let answer = use_answer::<Detail>(Some(Command::Recording(props.file)), props.revision);
    let detail = answer.clone().and_then(Result::ok);
    let figures = use_memo(detail.clone(), |detail| {
        Vec::from_iter(
            detail
                .iter()
                .flat_map(|detail| detail.figures.iter().cloned().map(Rc::new)),
        )
    });
    let figure = |figure: &Rc<Figure>| html! { <FigureView figure={Rc::clone(figure)} on_svg={save_svg(&model, figure)} /> };
    let feature =
        |(name, value): &(String, String)| html! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    html! {
        if let Some(Err(message)) = &answer {
            {problem(message, Html::default())}
        } else if let Some(detail) = detail.filter(|detail| !detail.features.is_empty()) {
            <div class="traces" aria-busy={(detail.file != props.file).to_string()}>{ for figures.iter().map(figure) }</div>
            <dl class="settings-used sway-features">{ for detail.features.iter().map(feature) }</dl>
        }
    }
}

fn save_svg(model: &Model, figure: &Rc<Figure>) -> Callback<()> {
    let figure = Rc::clone(figure);
    model.callback(move |model, ()| {
        let (client, figure) = (Rc::clone(&model.client), Rc::clone(&figure));
        spawn_local(async move {
            if let Ok(svg) = client
                .ask::<String>(Command::Draw(Box::new(figure.plot.clone())))
                .await
            {
                download::save(&format!("{}.svg", figure.id), &svg.into());
            }
        });
    })
}
