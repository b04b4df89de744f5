//! The bar that floats over the page while it works: progress, time left and Cancel.

use std::cell::Cell;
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
use crate::phrases::duration;
use crate::worker::message::{Command, Progress};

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

fn bar(
    model: &Model,
    node: NodeRef,
    label: &str,
    aside: &str,
    done: Option<f64>,
    above: Html,
) -> Html {
    html! {
        <div class="activity" ref={node} role="group" aria-label="Work in progress" tabindex="-1">
            <div>
                {above}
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
    let label = format!("Reading “{}”", props.name);
    html! {
        if *is_slow {
            {bar(&model, NodeRef::default(), &label, "", *done, Html::default())}
        }
    }
}

/// By the estimate that was made beforehand, until there is enough progress to go by.
fn time_left(elapsed_seconds: f64, progress: &Progress) -> String {
    let measured =
        (elapsed_seconds >= 1.0 && progress.done >= 0.01).then(|| elapsed_seconds / progress.done);
    match measured.or(progress.expected_seconds.filter(|&seconds| seconds > 5.0)) {
        Some(whole) if !progress.is_waiting => {
            format!("About {} left", duration(whole * (1.0 - progress.done)))
        }
        _ => String::new(),
    }
}

fn long_run(seconds: f64) -> String {
    format!(
        "This may take about {} on this computer. Fewer permutations, under Settings, take less.",
        duration(seconds)
    )
}

/// The question before a long run, or the verdict once it is settled.
fn news(model: &Model, progress: &Progress) -> Html {
    let button = |text: &str, command: Command| {
        let onclick = model.callback(move |model, _| model.client.tell(command.clone()));
        html! { <button class="primary" {onclick}>{text}</button> }
    };
    html! {
        <div class="news" role="status">
            if let Some(seconds) = progress.expected_seconds.filter(|_| progress.is_waiting) {
                <p>{long_run(seconds)}</p>
                {button("Run it anyway", Command::Proceed)}
            } else if let Some(early) = &progress.early {
                <p id="early-verdict">{early}</p>
                if progress.can_finish { {button("Finish now", Command::Finish)} }
            }
        </div>
    }
}

/// Progress stays out of the reducer, so that it redraws this bar alone.
#[component]
fn RunProgress() -> Html {
    let (model, node) = (use_model(), use_node_ref());
    let started_ms = use_mut_ref(Date::now);
    let progress = use_state(Progress::default);
    use_effect_with((), {
        let (client, setter, node) = (model.client.clone(), progress.setter(), node.clone());
        let started_ms = started_ms.clone();
        move |()| {
            let was_waiting = Cell::new(false);
            client.listen_to_progress(move |progress| {
                // The user's time to decide is not the run's.
                if was_waiting.replace(progress.is_waiting) {
                    started_ms.replace(Date::now());
                }
                setter.set(progress);
            });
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
    let left = time_left((Date::now() - *started_ms.borrow()) / 1000.0, &progress);
    let label = if progress.label.is_empty() {
        "Preparing the table"
    } else {
        &progress.label
    };
    let quarters = (progress.done * 4.0) as u32;
    html! {
        <>
            {bar(&model, node, label, &left, Some(progress.done), news(&model, &progress))}
            <div class="unseen" role="status">
                if quarters > 0 { {format!("{}% done", 25 * quarters)} }
            </div>
        </>
    }
}
