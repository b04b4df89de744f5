//! Correcting how a file is read. Every change reads it again.

use std::rc::Rc;

use web_sys::File;
use yew::prelude::*;

use crate::table::{
    DecimalMark, Delimiter, FileOptions, FileReading, Header, MissingCode, ReadOptions, Reading,
};
use crate::ui::controls::{choice, quiet, small_button, typed};
use crate::ui::intake::FileButton;
use crate::ui::model::Model;
use crate::ui::state::Data;
use crate::worker::message::{Input, Inputs};

/// The rows offered for the column names.
const HEADER_ROWS: usize = 30;
const ENCODINGS: [(&str, &str); 12] = [
    ("utf-8", "UTF-8"),
    ("utf-16le", "UTF-16"),
    ("windows-1252", "Western European"),
    ("macintosh", "Western European (old Mac)"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("shift_jis", "Japanese"),
    ("gbk", "Chinese, simplified"),
    ("big5", "Chinese, traditional"),
    ("euc-kr", "Korean"),
];

pub fn reread<T>(
    model: &Model,
    inputs: &Inputs,
    options: &ReadOptions,
    change: impl Fn(&mut ReadOptions, T) + 'static,
) -> Callback<T> {
    let (inputs, options) = (inputs.clone(), options.clone());
    model.callback(move |model, value| {
        let mut options = options.clone();
        change(&mut options, value);
        model.load(inputs.clone(), options);
    })
}

/// A text field that passes on its trimmed text when the user leaves it or presses Enter.
fn text_field(label: &str, hint: &str, value: String, on_change: Callback<String>) -> Html {
    let onchange = on_change.reform(|event: Event| typed(&event).trim().to_owned());
    html! {
        <div class="field">
            <label class="field">
                {label}
                <input type="text" autocomplete="off" spellcheck="false" {value} {onchange} />
            </label>
            {quiet(hint.to_owned())}
        </div>
    }
}

struct Layout<'a> {
    model: &'a Model,
    inputs: &'a Inputs,
    options: &'a ReadOptions,
    is_joined: bool,
}

impl Layout<'_> {
    fn change<T: 'static>(&self, part: fn(&mut FileOptions) -> &mut T) -> Callback<T> {
        let is_joined = self.is_joined;
        reread(
            self.model,
            self.inputs,
            self.options,
            move |options, value| {
                let before = options.main.clone();
                *part(if is_joined {
                    &mut options.joined
                } else {
                    &mut options.main
                }) = value;
                let names =
                    |file: &FileOptions| (file.sheet.clone(), file.header, file.features_in_rows);
                // Corrections name columns, and these choices give other columns.
                if names(&before) != names(&options.main) {
                    options.kinds.clear();
                    options.missing_codes.retain(|code| code.column.is_none());
                }
            },
        )
    }

    fn current(&self) -> &FileOptions {
        if self.is_joined {
            &self.options.joined
        } else {
            &self.options.main
        }
    }

    fn select<T: Clone + PartialEq + 'static>(
        &self,
        label: &str,
        values: impl IntoIterator<Item = (T, String)>,
        part: fn(&mut FileOptions) -> &mut Option<T>,
    ) -> Html {
        let values = values.into_iter().map(|(value, name)| (Some(value), name));
        let options = [(None, "Automatic".into())].into_iter().chain(values);
        choice(
            label,
            "",
            options,
            part(&mut self.current().clone()),
            self.change(part),
        )
    }

    /// The fields that apply to a file of the kind that was found.
    fn fields(&self, found: Option<&FileReading>) -> Vec<Html> {
        let mut fields = Vec::new();
        if let Some(found) = found.filter(|found| found.sheets.len() > 1) {
            let sheets = found.sheets.iter().map(|name| (name.clone(), name.clone()));
            fields.push(self.select("Sheet", sheets, |file| &mut file.sheet));
        }
        let headers = (1..=HEADER_ROWS).map(|row| (Header::Row(row), format!("In row {row}")));
        let headers = headers.chain([(Header::Absent, "None".into())]);
        let rows = [(false, "A patient".into()), (true, "A feature".into())];
        let marks = [
            (DecimalMark::Point, "Point, as in 0.5".into()),
            (DecimalMark::Comma, "Comma, as in 0,5".into()),
        ];
        fields.extend([
            self.select("Column names", headers, |file| &mut file.header),
            self.select("Each row is", rows, |file| &mut file.features_in_rows),
            self.select("Decimal mark", marks, |file| &mut file.decimal_mark),
        ]);
        if found.is_none_or(|found| found.delimiter.is_some()) {
            let delimiters = Delimiter::ALL.map(|delimiter| (delimiter, delimiter.name().into()));
            let encodings = ENCODINGS.map(|(label, name)| (label.to_owned(), name.into()));
            fields.extend([
                self.select("Separator", delimiters, |file| &mut file.delimiter),
                self.select("Text encoding", encodings, |file| &mut file.encoding),
            ]);
        }
        if self.inputs.joined.is_some() {
            let on_change = self.change(|file| &mut file.join_key);
            fields.push(text_field(
                "Join by the column named",
                "Leave empty to have it found.",
                self.current().join_key.clone().unwrap_or_default(),
                on_change.reform(|key: String| Some(key).filter(|key| !key.is_empty())),
            ));
        }
        fields
    }

    fn view(&self, input: &Input, found: Option<&FileReading>) -> Html {
        html! {
            <fieldset class="stack">
                if self.inputs.joined.is_some() {
                    <legend>
                        {input.name()}{" "}
                        <span class="quiet">{found.map(FileReading::summary)}</span>
                    </legend>
                }
                <div class="fields">{ for self.fields(found) }</div>
            </fieldset>
        }
    }
}

/// The layout of each file. `found` is absent if the files could not be read.
pub fn layouts(
    model: &Model,
    inputs: &Inputs,
    options: &ReadOptions,
    found: Option<&Reading>,
) -> Html {
    let layout = |is_joined| Layout {
        model,
        inputs,
        options,
        is_joined,
    };
    html! {
        <>
            {layout(false).view(&inputs.main, found.map(|found| &found.main))}
            if let Some(joined) = &inputs.joined {
                {layout(true).view(joined, found.and_then(|found| found.joined.as_ref()))}
            }
        </>
    }
}

fn missing_codes(model: &Model, data: &Data) -> Html {
    let add = reread(
        model,
        &data.inputs,
        &data.options,
        |options, code: String| {
            if !code.is_empty() {
                options
                    .missing_codes
                    .push(MissingCode { code, column: None });
            }
        },
    );
    let declared = data.options.missing_codes.iter().enumerate().map(
        |(index, MissingCode { code, column })| {
            let place = column
                .as_ref()
                .map_or("every column".into(), |name| format!("“{name}”"));
            let text = format!("{code} means missing in {place}");
            let undo = reread(model, &data.inputs, &data.options, move |options, ()| {
                drop(options.missing_codes.remove(index))
            });
            html! { <div class="row"><span>{&text}</span>{small_button("Undo", &text, undo)}</div> }
        },
    );
    let hint = "Such as 999. Empty cells and NA are missing already.";
    let field = text_field("Add a code for missing values", hint, String::new(), add);
    html! { <><div class="fields">{field}</div>{ for declared }</> }
}

fn second_file(model: &Model, data: &Rc<Data>) -> Html {
    let set = {
        let data = Rc::clone(data);
        model.callback(move |model, joined: Option<Input>| {
            let (main, mut options) = (data.inputs.main.clone(), data.options.clone());
            options.joined = FileOptions::default();
            options.main.join_key = None;
            model.load(Inputs { main, joined }, options);
        })
    };
    html! {
        <div class="row">
            if data.inputs.joined.is_some() {
                <button onclick={set.reform(|_| None)}>{"Remove the second file"}</button>
            } else {
                <FileButton label="Add a second file"
                    on_files={set.reform(|mut files: Vec<File>| files.pop().map(Input::File))} />
                {quiet("For an outcome that is kept apart. The files are joined by identifier.")}
            }
        </div>
    }
}

pub fn corrections(model: &Model, data: &Rc<Data>) -> Html {
    html! {
        <>
            {layouts(model, &data.inputs, &data.options, Some(&data.overview.reading))}
            {missing_codes(model, data)}
            {second_file(model, data)}
        </>
    }
}
