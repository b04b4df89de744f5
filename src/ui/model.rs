//! What components share: the state, and the errands that run through the workers to change it.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

use super::download;
use super::form::Form;
use super::recordings::are_recordings;
use super::state::{Action, Data, Origin, Outcome, Refusal, State};
use crate::analysis::Request;
use crate::table::{ReadError, ReadOptions};
use crate::worker::client::{Client, Failure};
use crate::worker::message::{Bytes, Command, Export, Input, Inputs, Opened};

#[derive(Clone)]
pub struct Model {
    /// As it was at the last drawing.
    pub state: Rc<State>,
    pub dispatcher: UseReducerDispatcher<State>,
    pub client: Rc<Client>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

#[hook]
pub fn use_model() -> Model {
    use_context().expect("the app provides the model")
}

pub fn new_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Model {
    pub fn callback<T>(&self, act: impl Fn(&Self, T) + 'static) -> Callback<T> {
        let model = self.clone();
        Callback::from(move |value| act(&model, value))
    }

    pub fn edit<T: 'static>(&self, change: impl Fn(&mut Form, T) + 'static) -> Callback<T> {
        let change = Rc::new(change);
        self.callback(move |model, value| {
            let change = Rc::clone(&change);
            model
                .dispatcher
                .dispatch(Action::Edit(Box::new(move |form| change(form, value))));
        })
    }

    /// Opens whatever was chosen, dropped or pasted.
    pub fn open_files(&self, files: Vec<File>) {
        let is_saved = |file: &File| file.name().to_lowercase().ends_with(".json");
        let (mut saved, mut tables): (Vec<_>, Vec<_>) = files.into_iter().partition(is_saved);
        if are_recordings(&tables) {
            return self.open_recordings(tables);
        } else if saved.len() > 1 {
            return self.refuse("Open one table, or two that share a column of identifiers, and at most one saved analysis.".into());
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

    pub async fn open_table(&self, inputs: Inputs, options: ReadOptions) -> Result<(), Failure> {
        let saved = self
            .state
            .outcome
            .as_deref()
            .and_then(|outcome| match &outcome.origin {
                Origin::Saved { text, .. } => Some((text, &outcome.request)),
                Origin::Computed(_) => None,
            });
        if let Some((text, request)) = saved
            && self.repeat_if_same(text, request, &inputs).await?
        {
            return Ok(());
        }
        self.replace_table(inputs, options).await.map(drop)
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
            model.show(Outcome {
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
                model.replace_table(inputs, ReadOptions::default()).await?;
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

    pub fn repeat_on(&self, inputs: &Inputs, text: &str, request: &Request) -> Callback<()> {
        let errand = (inputs.clone(), text.to_owned(), request.clone());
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

    pub fn read(
        &self,
        name: String,
        errand: impl AsyncFnOnce(&Self) -> Result<(), Failure> + 'static,
    ) {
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

    pub fn run(&self, data: Rc<Data>, request: Request, repeats: Option<String>) {
        let (model, id) = (self.clone(), new_id());
        self.dispatcher.dispatch(Action::RunStarted { id });
        spawn_local(async move {
            match model.client.run(request.clone(), repeats).await {
                Ok(finished) => model.show(Outcome {
                    id,
                    finished,
                    request,
                    origin: Origin::Computed(data),
                }),
                Err(why) => model.dispatcher.dispatch(Action::RunStopped { id, why }),
            }
        });
    }

    pub fn show(&self, outcome: impl Into<Rc<Outcome>>) {
        let outcome = outcome.into();
        self.client.keep(outcome.finished.archive.clone());
        self.dispatcher.dispatch(Action::Shown(outcome));
    }

    pub fn export(&self, export: Export) -> Callback<()> {
        self.callback(move |model, ()| {
            let (model, export) = (model.clone(), export.clone());
            let (name, is_whole) = match &export {
                Export::Report => ("cohortdiff-report.html".into(), true),
                Export::Saved => ("cohortdiff-analysis.json".into(), true),
                Export::Csv(id) => (format!("{id}.csv"), false),
                Export::Svg(id) => (format!("{id}.svg"), false),
            };
            spawn_local(async move {
                let exported = match model.client.ask(Command::Export(export)).await {
                    Ok(Bytes(bytes)) => {
                        download::save(&name, &bytes);
                        Ok(is_whole)
                    }
                    Err(Failure::Cancelled) => Ok(false),
                    Err(Failure::Error(message)) => Err(message),
                };
                model.dispatcher.dispatch(Action::Exported(exported));
            });
        })
    }
}

/// The answer to `command`, asked again whenever it or `revision` changes. The previous answer
/// stays until the new one comes, and of the commands made meanwhile only the last is sent.
#[hook]
pub fn use_answer<T>(command: Option<Command>, revision: u32) -> Option<Result<Rc<T>, String>>
where
    T: DeserializeOwned + 'static,
{
    let client = use_model().client;
    let answer = use_state(|| None);
    let (next, is_asking) = (use_mut_ref(|| None), use_mut_ref(|| false));
    let (setter, is_wanted) = (answer.setter(), command.is_some());
    use_effect_with((command, revision), move |(command, _)| {
        next.replace(command.clone());
        if is_asking.replace(true) {
            return;
        }
        spawn_local(async move {
            while let Some(command) = next.take() {
                match client.ask(command).await {
                    Ok(value) => setter.set(Some(Ok(Rc::new(value)))),
                    Err(Failure::Error(message)) => setter.set(Some(Err(message))),
                    Err(Failure::Cancelled) => {}
                }
            }
            is_asking.replace(false);
        });
    });
    (*answer).clone().filter(|_| is_wanted)
}
