//! Balance recordings in step 1: from their files to the table that step 2 asks about.

mod folder;
mod options;
mod viewer;

use std::rc::Rc;

use js_sys::Array;
use web_sys::File;
use yew::prelude::*;

use super::controls::{Fold, cautions, list, problem, quiet, small_button};
use super::data::FileButton;
use super::download;
use super::model::{Model, new_id, use_model};
use super::state::Action;
use crate::analysis::sway::{Fate, SUBJECT_COLUMN};
use crate::recordings::is_archive;
use crate::report::format::counted;
use crate::simulate::sway::NAME as EXAMPLE_NAME;
use crate::table::ReadOptions;
use crate::worker::message::{Input, Inputs};
use crate::worker::recordings::{Choices, Given, View};
pub use folder::{dropped_folders, with_path};
use options::Editor;
use viewer::Viewer;

/// The recordings that the worker holds.
#[derive(PartialEq)]
pub struct Recordings {
    /// New whenever they are measured or tabulated.
    id: u32,
    given: Given,
    choices: Choices,
    view: View,
    /// Their features, as a file like any other table.
    pub table: Option<Input>,
}

/// Whether files that were given for a table are a zip, a folder or too many to be one.
pub fn are_recordings(files: &[File]) -> bool {
    let is_collection = |name: String| is_archive(&name) || name.contains('/');
    files.len() > 2 || files.iter().map(File::name).any(is_collection)
}

/// The zip's or the folder's name, where there is one.
fn title(given: &Given) -> String {
    let first = File::from(given.files.get(0));
    let name = if given.has_example {
        String::new()
    } else {
        first.name()
    };
    match name.split_once('/') {
        _ if given.has_example => EXAMPLE_NAME.into(),
        Some((folder, _)) => folder.into(),
        None if is_archive(&name) => name[..name.len() - ".zip".len()].into(),
        None => "recordings".into(),
    }
}

impl Model {
    pub fn open_recordings(&self, files: Vec<File>) {
        if !files.is_empty() {
            self.measure(given(files, false), Choices::default());
        }
    }

    fn measure(&self, given: Given, choices: Choices) {
        let title = title(&given);
        self.read(title.clone(), async move |model| {
            let view = model.client.measure(given.clone(), choices.clone()).await?;
            let table = view.table.as_ref().ok().map(|(_, csv)| {
                let file = File::new_with_u8_array_sequence(
                    &Array::of1(&csv.0),
                    &format!("{title}-features.csv"),
                );
                Input::File(file.expect("a file can be made of bytes"))
            });
            if let Some(main) = table.clone() {
                model
                    .open_table(Inputs { main, joined: None }, ReadOptions::default())
                    .await?;
                let compared = view.columns.compared();
                let suggest = model.edit(|form, compared: Option<String>| {
                    if form.groups.column.is_empty() {
                        form.groups.column = compared.unwrap_or_default();
                        form.roles.subject = Some(SUBJECT_COLUMN.into());
                    }
                });
                suggest.emit(compared);
            }
            let id = new_id();
            model
                .dispatcher
                .dispatch(Action::Measured(Rc::new(Recordings {
                    id,
                    given,
                    choices,
                    view,
                    table,
                })));
            Ok(())
        });
    }
}

fn given(files: impl IntoIterator<Item = File>, has_example: bool) -> Given {
    Given {
        id: new_id(),
        files: files.into_iter().collect(),
        has_example,
    }
}

pub fn example_card(model: &Model) -> Html {
    html! {
        <button onclick={model.callback(|model, _| model.measure(given([], true), Choices::default()))}>
            <strong>{"Raw balance recordings"}</strong>{" "}
            <span class="quiet">{"200 simulated Wii board trials of 50 people, eyes open and closed. Shows the route from recordings to a verdict."}</span>
        </button>
    }
}

/// The way in for those who start from recordings.
pub fn invitation(model: &Model) -> Html {
    let on_files = model.callback(Model::open_recordings);
    html! {
        <Fold title="Start from balance recordings" gist="Wii board or force plate">
            <p>{"Give one file for each trial, loose, in a folder or in a zip; you can also drop them on this page. \
                Add a table of the people and their groups, or name the files like “faller_P01_EO_1.csv”."}</p>
            <div class="row">
                <FileButton label="Choose recordings or a zip" multiple=true on_files={on_files.clone()} />
                <FileButton label="Choose a folder" folder=true {on_files} />
            </div>
        </Fold>
    }
}

pub fn panel(recordings: &Rc<Recordings>) -> Html {
    html! { <Panel key={recordings.given.id} recordings={Rc::clone(recordings)} /> }
}

#[derive(PartialEq, Properties)]
struct PanelProps {
    recordings: Rc<Recordings>,
}

#[component]
fn Panel(PanelProps { recordings }: &PanelProps) -> Html {
    let model = use_model();
    let Recordings {
        given: files,
        choices,
        view,
        ..
    } = &**recordings;
    let editor = Editor {
        draft: use_state(|| choices.clone()),
        applied: choices.clone(),
        apply: model.callback({
            let files = files.clone();
            move |model, choices| model.measure(files.clone(), choices)
        }),
    };
    let add = model.callback({
        let (old, choices) = (files.clone(), choices.clone());
        move |model, added: Vec<File>| {
            // A mended file takes the place of the one before.
            let names: Vec<String> = added.iter().map(File::name).collect();
            let kept = old
                .files
                .iter()
                .map(File::from)
                .filter(|file| !names.contains(&file.name()));
            model.measure(given(kept.chain(added), old.has_example), choices.clone());
        }
    });
    let used = view
        .files
        .iter()
        .filter(|file| file.fate == Fate::Used)
        .count();
    let save = recordings.table.clone().map(|table| {
        let save = move |_| {
            if let Input::File(file) = &table {
                download::save(&file.name(), file)
            }
        };
        html! { <button onclick={save}>{"Save the features as CSV"}</button> }
    });
    html! {
        <section class="recordings stack" aria-label="Balance recordings">
            <div class="row spread">
                <div>
                    <h3>{"Balance recordings"}</h3>
                    if let Ok((size, _)) = &view.table {
                        {quiet(format!("{} used, from {} · {size}", counted(used, "recording"), counted(view.files.len(), "file")))}
                    }
                </div>
                <div class="row">
                    <FileButton label="Add a subject table or more files" multiple=true on_files={add} />
                    {save}
                </div>
            </div>
            if let Err(message) = &view.table {
                {problem(message, html! {
                    if view.layouts.is_empty() {
                        <p>{"Say below how to read them. If these are tables of patients, open one, or two that share a column of identifiers."}</p>
                    }
                })}
            }
            if !view.layouts.is_empty() {
                <div class="quiet">{list(view.layouts.iter().chain(&view.facts))}</div>
            }
            {cautions(&view.warnings)}
            if let Some(seconds) = view.common_duration {
                <div>{small_button(&format!("Crop every recording to {seconds} s"), "", editor.at_once(move |c, ()| c.settings.processing.crop = Some(seconds)))}</div>
            }
            {options::question(&editor, view)}
            <Viewer recordings={Rc::clone(recordings)} on_use={editor.at_once(|choices, (name, is_used): (String, bool)| {
                choices.design.leave_out.retain(|other| *other != name);
                choices.design.leave_out.extend((!is_used).then_some(name));
            })} />
            <div class="folds">
                <Fold title="Columns, units and axes" open={view.layouts.is_empty()}>{options::signal(&editor, view)}</Fold>
                <Fold title="People, trials and features">{options::design(&editor, view)}</Fold>
            </div>
        </section>
    }
}
