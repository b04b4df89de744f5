//! The page around the three steps.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::BeforeUnloadEvent;
use yew::prelude::*;

use super::activity::Activity;
use super::data::DataStep;
use super::download;
use super::model::Model;
use super::privacy::Privacy;
use super::question::QuestionStep;
use super::results::ResultsStep;
use super::state::State;
use crate::worker::client::Client;

const FOOTER: &str = concat!(
    "cohortdiff ",
    env!("CARGO_PKG_VERSION"),
    " · Computed on this device · For research, not for decisions about a patient"
);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = cohortdiff, js_name = pristinePage)]
    fn pristine_page() -> JsValue;
}

fn ask_before_leaving() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&super::window(), "beforeunload", options, |event| {
        event.prevent_default();
        event
            .unchecked_ref::<BeforeUnloadEvent>()
            .set_return_value("unsaved");
    })
}

#[component]
pub fn App() -> Html {
    let state = use_reducer(State::default);
    let client = (*use_state(Client::start)).clone();
    use_effect_with(state.has_unsaved_work(), |&has_work| {
        let listener = has_work.then(ask_before_leaving);
        || drop(listener)
    });
    let is_new = state.data.is_none() && state.shown.is_none();
    let model = Model {
        state: Rc::new((*state).clone()),
        dispatcher: state.dispatcher(),
        client,
    };
    let announcement = state.announcement.clone();
    html! {
        <ContextProvider<Model> context={model}>
            {masthead()}
            <main>
                if is_new {
                    <div class="welcome">
                        <p class="lead">{"Do groups of patients differ, and in what?"}</p>
                        <p>{"Compare groups across all their measurements at once, or find \
                             which of thousands of features are linked to an outcome. Your table \
                             is analysed in this browser tab and is never uploaded."}</p>
                    </div>
                }
                <DataStep />
                <QuestionStep />
                <ResultsStep />
                <Activity />
                <div class="unseen" role="status">{announcement}</div>
            </main>
            <footer class="quiet">{FOOTER}</footer>
        </ContextProvider<Model>>
    }
}

fn masthead() -> Html {
    let icon = Html::from_html_unchecked(include_str!("../../www/icon.svg").into());
    let onclick = |_| download::save("cohortdiff.html", &pristine_page());
    html! {
        <header class="masthead">
            <div class="row spread">
                <h1 class="brand">{icon}{"cohortdiff"}</h1>
                <nav class="row" aria-label="About this app">
                    <Privacy />
                    <button class="link" {onclick}>{"Save this app for offline use"}</button>
                </nav>
            </div>
        </header>
    }
}
