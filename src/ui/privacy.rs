//! The privacy page: the manual's own, which keeps to headings, paragraphs and lists.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

const TEXT: &str = include_str!("../../docs/privacy.md");

fn block(text: &'static str) -> Html {
    if let Some(title) = text.strip_prefix("# ") {
        html! { <h2 id="privacy-title">{title}</h2> }
    } else if let Some(heading) = text.strip_prefix("## ") {
        html! { <h3>{heading}</h3> }
    } else if text.starts_with("- ") {
        super::controls::list(text.lines().map(|item| item.trim_start_matches("- ")))
    } else {
        html! { <p>{text}</p> }
    }
}

#[component]
pub fn Privacy() -> Html {
    let dialog = use_node_ref();
    let with_dialog = |act: fn(HtmlDialogElement)| {
        let dialog = dialog.clone();
        move |_| dialog.cast().into_iter().for_each(act)
    };
    html! {
        <>
            <button class="link" onclick={with_dialog(|dialog| drop(dialog.show_modal()))}>
                {"Privacy"}
            </button>
            <dialog ref={&dialog} aria-labelledby="privacy-title">
                <button class="small" onclick={with_dialog(|dialog| dialog.close())}>
                    {"Close"}
                </button>
                <div class="stack">
                    { for TEXT.split("\n\n").map(block) }
                </div>
            </dialog>
        </>
    }
}
