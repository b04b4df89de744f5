//! The ways a file arrives: chosen, dropped or pasted.

mod folder;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, Element, File, FileList, HtmlInputElement};
use yew::prelude::*;

use folder::{dropped_folders, with_path};

fn files_of(list: Option<FileList>) -> Vec<File> {
    list.map_or_else(Vec::new, |list| {
        (0..list.length())
            .filter_map(|index| list.get(index).map(with_path))
            .collect()
    })
}

#[derive(PartialEq, Properties)]
pub struct FileButtonProps {
    pub label: AttrValue,
    #[prop_or_default]
    pub primary: bool,
    #[prop_or_default]
    pub multiple: bool,
    #[prop_or_default]
    pub folder: bool,
    pub on_files: Callback<Vec<File>>,
}

#[component]
pub fn FileButton(props: &FileButtonProps) -> Html {
    let onchange = props.on_files.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = files_of(input.files());
        // Or choosing the same file again, after mending it, would do nothing.
        input.set_value("");
        files
    });
    html! {
        <label class={classes!("button", props.primary.then_some("primary"))}>
            {&props.label}
            <input class="unseen" type="file" multiple={props.multiple}
                webkitdirectory={props.folder} {onchange} />
        </label>
    }
}

fn dragged_files(event: &Event) -> Option<DataTransfer> {
    let transfer = event.unchecked_ref::<DragEvent>().data_transfer()?;
    transfer
        .types()
        .includes(&"Files".into(), 0)
        .then_some(transfer)
}

fn pasted_files(event: &Event) -> Option<Vec<File>> {
    let target = event.target()?.dyn_into::<Element>().ok();
    if target.is_some_and(|target| target.matches("input:not([type=file])") == Ok(true)) {
        return None;
    }
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
    let (text, files) = (
        clipboard.get_data("text/plain").ok()?,
        files_of(clipboard.files()),
    );
    // Spreadsheets copy a picture of the cells as well, and file managers the file's name.
    if text.is_empty() || files.iter().any(|file| !file.type_().starts_with("image/")) {
        return Some(files);
    }
    Some(vec![
        File::new_with_str_sequence(&Array::of1(&text.into()), "Pasted cells").ok()?,
    ])
}

/// Takes files dropped or pasted anywhere, so that a near miss does not make the browser leave the
/// page to show the file. Returns whether a file is being dragged over it.
#[hook]
pub fn use_drop_and_paste(on_files: Callback<Vec<File>>) -> bool {
    let is_dragging = use_state_eq(|| false);
    let set_dragging = is_dragging.setter();
    use_effect_with(on_files, move |on_files| {
        type Handler = fn(&Event, &UseStateSetter<bool>, &Callback<Vec<File>>);
        let listen = |kind: &'static str, handler: Handler| {
            let (set_dragging, on_files) = (set_dragging.clone(), on_files.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&crate::ui::document(), kind, options, move |event| {
                handler(event, &set_dragging, &on_files);
            })
        };
        let listeners = [
            listen("dragover", |event, dragging, _| {
                if dragged_files(event).is_some() {
                    event.prevent_default();
                    dragging.set(true);
                }
            }),
            listen("dragleave", |_, dragging, _| dragging.set(false)),
            listen("drop", |event, dragging, on_files| {
                dragging.set(false);
                if let Some(transfer) = dragged_files(event) {
                    event.prevent_default();
                    let (loose, on_files) = (files_of(transfer.files()), on_files.clone());
                    match dropped_folders(&transfer) {
                        // A folder that cannot be walked is refused as a file, by name.
                        Some(files) => {
                            spawn_local(async move { on_files.emit(files.await.unwrap_or(loose)) })
                        }
                        None => on_files.emit(loose),
                    }
                }
            }),
            listen("paste", |event, _, on_files| {
                if let Some(files) = pasted_files(event) {
                    event.prevent_default();
                    on_files.emit(files);
                }
            }),
        ];
        || drop(listeners)
    });
    *is_dragging
}
