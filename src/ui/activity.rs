//! The bar that floats over the page while it works: progress, time left and Cancel.

use std::time::Duration;

use js_sys::Date;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;
use yew::platform::time::sleep;
use yew::prelude::*;

use super::controls::focus;
use super::model::{Model, use_model};
use super::state::Run;
use crate::worker::message::Progress;

/// Most files are read sooner, and the bar would only flash.
const READING_DELAY: Duration = Duration::from_millis(300);

#[component]
pub fn Activity() -> Html {
    let model = use_model();
    match (model.state.reading.first(), &model.state.run) {
        (_, Run::Running { id }) => html! { <RunProgress key={*id} /> },
        (Some(name), _) => html! { <Reading name={name.clone()} /> },
        _ => Html::default(),
    }
}

fn bar(model: &Model, node: NodeRef, label: &str, aside: &str, done: Option<f64>) -> Html {
    html! {
        <div class="activity" ref={node} role="group" aria-label="Work in progress" tabindex="-1">
            <div>
                <div class="row spread"><span>{label}</span><span class="quiet">{aside}</span></div>
                <progress aria-label="Progress" max="1"
                    value={done.map(|done| format!("{done:.3}"))} />
            </div>
            <button onclick={model.callback(|model, _| model.client.cancel())}>{"Cancel"}</button>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ReadingProps {
    name: String,
}

#[component]
fn Reading(props: &ReadingProps) -> Html {
    let (model, is_slow) = (use_model(), use_state(|| false));
    use_effect_with(is_slow.setter(), |setter| {
        let setter = setter.clone();
        spawn_local(async move {
            sleep(READING_DELAY).await;
            setter.set(true);
        });
    });
    let done = use_state(|| None);
    use_effect_with((), {
        let (client, done) = (model.client.clone(), done.setter());
        move |()| client.listen_to_progress(move |progress| done.set(Some(progress.done)))
    });
    html! {
        if *is_slow {
            {bar(&model, NodeRef::default(), &format!("Reading “{}”", props.name), "", *done)}
        }
    }
}

/// Empty until there is enough to go by.
fn time_left(elapsed_seconds: f64, done: f64) -> String {
    if elapsed_seconds < 1.0 || done < 0.01 {
        return String::new();
    }
    match (elapsed_seconds * (1.0 - done) / done).ceil().max(1.0) as u32 {
        seconds @ ..=15 => format!("About {seconds} s left"),
        seconds @ ..=90 => format!("About {} s left", seconds.next_multiple_of(5)),
        seconds => format!("About {} min left", (seconds + 30) / 60),
    }
}

/// Progress stays out of the reducer, so that it redraws this bar alone.
#[component]
fn RunProgress() -> Html {
    let (model, node) = (use_model(), use_node_ref());
    let started_ms = *use_state(Date::now);
    let progress = use_state(|| Progress {
        label: "Preparing the table".into(),
        done: 0.0,
    });
    use_effect_with((), {
        let (client, setter, node) = (model.client.clone(), progress.setter(), node.clone());
        move |()| {
            client.listen_to_progress(move |progress| setter.set(progress));
            let before = super::document().active_element();
            focus(&node);
            // A cancelled run gives the keyboard back to the button that began it.
            move || {
                let document = super::document();
                let is_lost = document.active_element().is_none_or(|active| {
                    active.tag_name() == "BODY"
                        || active.closest(".activity").is_ok_and(|bar| bar.is_some())
                });
                if let Some(before) = before.filter(|_| is_lost) {
                    before.unchecked_into::<HtmlElement>().focus().ok();
                }
            }
        }
    });
    let left = time_left((Date::now() - started_ms) / 1000.0, progress.done);
    let quarters = (progress.done * 4.0) as u32;
    html! {
        <>
            {bar(&model, node, &progress.label, &left, Some(progress.done))}
            <div class="unseen" role="status">
                if quarters > 0 { {format!("{}% done", 25 * quarters)} }
            </div>
        </>
    }
}
