//! Opening what the user gives: tables, a saved analysis or balance recordings.

use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::Callback;

use super::form::Which;
use super::model::{Model, new_id};
use super::state::{Action, Data, Origin, Recordings, Refusal, Shown};
use crate::analysis::Request;
use crate::analysis::sway::SUBJECT_COLUMN;
use crate::phrases::{quoted, some_of};
use crate::recordings::is_archive;
use crate::simulate::sway::NAME as EXAMPLE_NAME;
use crate::study::Key;
use crate::table::{ReadError, ReadOptions};
use crate::worker::client::Failure;
use crate::worker::message::{Command, Input, Inputs, Opened};
use crate::worker::recordings::{Choices, Given};

impl Model {
    /// Opens whatever was chosen, dropped or pasted.
    pub fn open_files(&self, files: Vec<File>) {
        let is_saved = |file: &File| file.name().to_lowercase().ends_with(".json");
        let (mut saved, mut tables): (Vec<_>, Vec<_>) = files.into_iter().partition(is_saved);
        if are_recordings(&tables) {
            self.open_recordings(tables);
            if !saved.is_empty() {
                let names: Vec<_> = saved.iter().map(|file| quoted(&file.name())).collect();
                self.dispatcher.dispatch(Action::Noted(format!(
                    "Not opened with the recordings: {}. To repeat a saved analysis, open its file \
                     on its own once they have been read.",
                    some_of(names)
                )));
            }
            return;
        } else if saved.len() > 1 {
            return self.refuse(
                "Open one table, or two that share a column of identifiers, and at most one saved \
                 analysis."
                    .into(),
            );
        }
        // Of two tables, the larger holds the measurements.
        if tables.len() == 2 && tables[0].size() < tables[1].size() {
            tables.swap(0, 1);
        }
        let mut tables = tables.into_iter().map(Input::File);
        let inputs = tables.next().map(|main| Inputs {
            main,
            joined: tables.next(),
        });
        match (saved.pop(), inputs) {
            (Some(saved), inputs) => self.open_saved(saved, inputs),
            (None, Some(inputs)) => self.load(inputs, ReadOptions::default()),
            (None, None) => {}
        }
    }

    pub fn load(&self, inputs: Inputs, options: ReadOptions) {
        self.read(inputs.main.name(), async move |model| {
            model.open_table(inputs, options).await
        });
    }

    async fn open_table(&self, inputs: Inputs, options: ReadOptions) -> Result<(), Failure> {
        let saved = self
            .state
            .shown
            .as_deref()
            .and_then(|shown| match &shown.origin {
                Origin::Saved { text, .. } => Some((text, &shown.request)),
                Origin::Computed(_) => None,
            });
        if let Some((text, request)) = saved
            && self.repeat_if_same(text, request, &inputs).await?
        {
            return Ok(());
        }
        self.replace_keeping_choices(inputs, options).await
    }

    /// A file with the columns of the open table is read again with that table's corrections.
    /// Its layout is found afresh, since a wrong decimal mark would change the numbers.
    async fn replace_keeping_choices(
        &self,
        inputs: Inputs,
        options: ReadOptions,
    ) -> Result<(), Failure> {
        let new = self.replace_table(inputs, options).await?;
        let (Some(old), Some(new)) = (&self.state.data, new) else {
            return Ok(());
        };
        if !old.is_corrected_by(&new) {
            return Ok(());
        }
        let mut kept = old.options.clone();
        kept.main.clone_from(&new.options.main);
        kept.joined.clone_from(&new.options.joined);
        let mut form = self.state.form.clone();
        form.lapse_answers();
        let choices = form.choices(&kept);
        let is_open = kept == new.options
            || self
                .replace_table(new.inputs.clone(), kept)
                .await?
                .is_some();
        if is_open && !choices.is_empty() {
            self.dispatcher.dispatch(Action::Noted(format!(
                "The columns are the same as before, so your choices were kept: {}.",
                choices.join("; ")
            )));
        }
        Ok(())
    }

    pub fn open_recordings(&self, files: Vec<File>) {
        if !files.is_empty() {
            self.measure(given(files, false), Choices::default());
        }
    }

    pub fn measure(&self, given: Given, choices: Choices) {
        let title = title(&given);
        self.read(title.clone(), async move |model| {
            let view = model.client.measure(given.clone(), choices.clone()).await?;
            let table = view.table.as_ref().ok().map(|(_, csv)| {
                let name = format!("{title}-features.csv");
                let file = File::new_with_u8_array_sequence(&Array::of1(&csv.0), &name);
                Input::File(file.expect("a file can be made of bytes"))
            });
            if let Some(main) = table.clone() {
                let inputs = Inputs { main, joined: None };
                model.open_table(inputs, ReadOptions::default()).await?;
                let suggest = model.edit(|form, compared: Option<String>| {
                    if form.groups.column.is_empty() {
                        form.groups.column = compared.unwrap_or_default();
                        form.which = Which::Compare;
                        form.roles.patient = Some(Key::of(SUBJECT_COLUMN));
                    }
                });
                suggest.emit(view.columns.compared());
            }
            let recordings = Rc::new(Recordings {
                id: new_id(),
                given,
                choices,
                view,
                table,
            });
            model.dispatcher.dispatch(Action::Measured(recordings));
            Ok(())
        });
    }

    fn open_saved(&self, file: File, inputs: Option<Inputs>) {
        let name = file.name();
        self.read(name.clone(), async move |model| {
            let Opened {
                text,
                request,
                finished,
            } = model.client.ask(Command::OpenSaved(file)).await?;
            model.client.cancel_run();
            model.dispatcher.dispatch(Action::RefusalDismissed);
            model.show(Shown {
                id: new_id(),
                finished,
                request: request.clone(),
                origin: Origin::Saved {
                    name,
                    text: text.clone(),
                },
            });
            let open = model.state.data.as_ref().map(|data| &data.inputs);
            if let Some(candidate) = inputs.as_ref().or(open)
                && model.repeat_if_same(&text, &request, candidate).await?
            {
                return Ok(());
            }
            if let Some(inputs) = inputs {
                model
                    .replace_keeping_choices(inputs, ReadOptions::default())
                    .await?;
            }
            Ok(())
        });
    }

    /// Repeats a saved analysis if `inputs` are its data, and says whether they are. Its reading
    /// options are not applied to other data unasked.
    async fn repeat_if_same(
        &self,
        text: &str,
        request: &Request,
        inputs: &Inputs,
    ) -> Result<bool, Failure> {
        let check = Command::Matches {
            saved: text.into(),
            inputs: inputs.clone(),
        };
        let is_same = self.client.ask(check).await?;
        if is_same {
            self.repeat(text, request, inputs).await?;
        }
        Ok(is_same)
    }

    /// Repeats a saved analysis on data that are not its own.
    pub fn repeat_on(&self, inputs: &Inputs, text: &str, request: &Request) -> Callback<()> {
        let errand = (inputs.clone(), text.to_owned(), request.for_other_data());
        self.callback(move |model, ()| {
            let (inputs, text, request) = errand.clone();
            model.read(inputs.main.name(), async move |model| {
                model.repeat(&text, &request, &inputs).await
            });
        })
    }

    async fn repeat(&self, text: &str, request: &Request, inputs: &Inputs) -> Result<(), Failure> {
        if let Some(data) = self
            .replace_table(inputs.clone(), request.reading.clone())
            .await?
        {
            self.edit(|form, request| form.adopt(request))
                .emit(request.clone());
            self.run(data, request.clone(), Some(text.into()));
        }
        Ok(())
    }

    async fn replace_table(
        &self,
        inputs: Inputs,
        options: ReadOptions,
    ) -> Result<Option<Rc<Data>>, Failure> {
        match self.client.load(inputs.clone(), options.clone()).await? {
            Ok(overview) => {
                self.client.cancel_run();
                let data = Rc::new(Data {
                    id: new_id(),
                    inputs,
                    options,
                    overview,
                });
                self.dispatcher.dispatch(Action::Loaded(Rc::clone(&data)));
                Ok(Some(data))
            }
            Err(error) => {
                let attempt = Some((inputs, options));
                self.dispatcher
                    .dispatch(Action::Refused(Refusal { error, attempt }));
                Ok(None)
            }
        }
    }

    fn read(&self, name: String, errand: impl AsyncFnOnce(&Self) -> Result<(), Failure> + 'static) {
        self.dispatcher.dispatch(Action::ReadingStarted(name));
        let model = self.clone();
        spawn_local(async move {
            if let Err(Failure::Error(message)) = errand(&model).await {
                model.refuse(message);
            }
            model.dispatcher.dispatch(Action::ReadingEnded);
        });
    }

    fn refuse(&self, message: String) {
        let error = ReadError::new(message);
        self.dispatcher.dispatch(Action::Refused(Refusal {
            error,
            attempt: None,
        }));
    }
}

pub fn given(files: impl IntoIterator<Item = File>, has_example: bool) -> Given {
    Given {
        id: new_id(),
        files: files.into_iter().collect(),
        has_example,
    }
}

/// Whether files that were given for a table are a zip, a folder or too many to be one.
fn are_recordings(files: &[File]) -> bool {
    let is_collection = |name: String| is_archive(&name) || name.contains('/');
    files.len() > 2 || files.iter().map(File::name).any(is_collection)
}

/// The zip's or the folder's name, where there is one.
fn title(given: &Given) -> String {
    if given.has_example {
        return EXAMPLE_NAME.into();
    }
    let name = File::from(given.files.get(0)).name();
    match name.split_once('/') {
        Some((folder, _)) => folder.into(),
        None if is_archive(&name) => name[..name.len() - ".zip".len()].into(),
        None => "recordings".into(),
    }
}
