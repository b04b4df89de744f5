//! What the page must ask before an analysis can run, and the answers that it has had.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::report::study::{answer, question};
use crate::study::{Answer, Doubt, Plan, Topic};
use crate::ui::controls::{quiet, small_button};
use crate::ui::model::Model;

const ID: &str = "doubts";

pub fn view(model: &Model, plan: Option<&Plan>) -> Html {
    let answered: Vec<Html> = model
        .state
        .form
        .answers()
        .map(|own| given(model, own))
        .collect();
    let doubts = plan.iter().flat_map(|plan| &plan.doubts);
    html! {
        <div id={ID} class="stack" tabindex="-1" aria-live="polite">
            if !answered.is_empty() {
                <ul class="answers" aria-label="Your answers">{ for answered }</ul>
            }
            { for doubts.map(|own| ask(model, own)) }
        </div>
    }
}

/// The button that was clicked is about to go, and the keyboard must not be left nowhere.
fn keep_focus() {
    if let Some(area) = crate::ui::document().get_element_by_id(ID) {
        area.unchecked_into::<HtmlElement>().focus().ok();
    }
}

fn ask(model: &Model, Doubt { topic, answers }: &Doubt) -> Html {
    let [asked, why] = question(topic);
    let button = |own: &Answer| {
        let reply = (topic.clone(), own.clone());
        let onclick = model.edit(move |form, ()| form.answer(reply.0.clone(), reply.1.clone()));
        html! { <button onclick={onclick.reform(|_| keep_focus())}>{answer(topic, own)}</button> }
    };
    html! {
        <div class="doubt note caution stack" role="group" aria-label={asked.clone()}>
            <div><h3>{asked}</h3>{quiet(why)}</div>
            <div class="row">{ for answers.iter().map(button) }</div>
        </div>
    }
}

fn given(model: &Model, (topic, own): &(Topic, Answer)) -> Html {
    let ([asked, _], withdrawn) = (question(topic), own.clone());
    let change = model.edit(move |form, ()| withdrawn.withdraw(&mut form.roles));
    html! {
        <li>{&asked}{" "}<strong>{answer(topic, own)}</strong>{small_button("Change", &asked, change.reform(|()| keep_focus()))}</li>
    }
}
