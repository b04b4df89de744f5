//! The files of a folder, each named by its path.

use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File};

use crate::recordings::check_given;

#[wasm_bindgen]
extern "C" {
    type Entry;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &Entry) -> bool;
    #[wasm_bindgen(method, getter, js_name = fullPath)]
    fn full_path(this: &Entry) -> String;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, resolve: &Function, reject: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &Entry) -> Reader;

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Reader, resolve: &Function, reject: &Function);

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;
}

fn renamed(file: &File, path: &str) -> File {
    File::new_with_blob_sequence(&Array::of1(file), path).expect("a file can be made of another")
}

/// A file from a chosen folder.
pub fn with_path(file: File) -> File {
    let path = Reflect::get(&file, &"webkitRelativePath".into())
        .ok()
        .and_then(|path| path.as_string());
    path.filter(|path| !path.is_empty())
        .map_or(file.clone(), |path| renamed(&file, &path))
}

/// All the files of a drop that has a folder in it. The drop must be asked before its event ends.
pub fn dropped_folders(
    transfer: &DataTransfer,
) -> Option<impl Future<Output = Result<Vec<File>, JsValue>> + use<>> {
    let items = Array::from(&Reflect::get(transfer, &"items".into()).ok()?);
    let entries: Vec<Entry> = items
        .iter()
        .filter_map(|item| item.unchecked_into::<Item>().entry())
        .collect();
    entries
        .iter()
        .any(Entry::is_directory)
        .then(|| walk(entries))
}

async fn walk(mut entries: Vec<Entry>) -> Result<Vec<File>, JsValue> {
    let answer = |ask: &dyn Fn(&Function, &Function)| {
        JsFuture::from(Promise::new(&mut |resolve, reject| ask(&resolve, &reject)))
    };
    let mut files = Vec::new();
    // One file past the limit is enough for the worker to refuse them.
    while let Some(entry) = entries
        .pop()
        .filter(|_| check_given(files.len(), 0).is_ok())
    {
        if !entry.is_directory() {
            let file = answer(&|resolve, reject| entry.file(resolve, reject)).await?;
            files.push(renamed(
                file.unchecked_ref(),
                entry.full_path().trim_start_matches('/'),
            ));
            continue;
        }
        let reader = entry.reader();
        loop {
            let batch =
                Array::from(&answer(&|resolve, reject| reader.read(resolve, reject)).await?);
            if batch.length() == 0 {
                break;
            }
            entries.extend(batch.iter().map(JsCast::unchecked_into));
        }
    }
    Ok(files)
}
