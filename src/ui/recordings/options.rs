//! The controls for how recordings are read and tabulated.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::sway::Trials;
use crate::posture::DEFAULT_WINDOW;
use crate::recordings::{LengthUnit, Signal, TimeUnit};
use crate::ui::controls::{NumberField, choice, quiet, tick};
use crate::ui::question::report_invalid_field;
use crate::worker::recordings::{Choices, View};

/// Choices as the user has left them. Those that go together wait for a button.
pub struct Editor {
    pub draft: UseStateHandle<Choices>,
    pub applied: Choices,
    pub apply: Callback<Choices>,
}

impl Editor {
    pub fn at_once<T>(&self, change: impl Fn(&mut Choices, T) + 'static) -> Callback<T> {
        self.editing(change, self.apply.clone())
    }

    fn later<T>(&self, change: impl Fn(&mut Choices, T) + 'static) -> Callback<T> {
        self.editing(change, Callback::noop())
    }

    fn editing<T>(
        &self,
        change: impl Fn(&mut Choices, T) + 'static,
        then: Callback<Choices>,
    ) -> Callback<T> {
        let draft = self.draft.clone();
        Callback::from(move |value| {
            let mut choices = (*draft).clone();
            change(&mut choices, value);
            draft.set(choices.clone());
            then.emit(choices);
        })
    }

    fn button(&self) -> Html {
        let apply = self.at_once(|_, ()| {});
        let onclick = move |_| {
            if !report_invalid_field() {
                apply.emit(())
            }
        };
        html! {
            <div class="row">
                <button {onclick}>{"Apply"}</button>
                if *self.draft != self.applied { {quiet("These changes are not in the table yet.")} }
            </div>
        }
    }
}

/// A menu whose first entry leaves the matter open.
fn optional(
    label: &str,
    hint: &str,
    open: &str,
    options: &[String],
    current: Option<usize>,
    on_change: Callback<Option<usize>>,
) -> Html {
    let entries = options
        .iter()
        .cloned()
        .enumerate()
        .map(|(at, text)| (Some(at), text));
    choice(
        label,
        hint,
        [(None, open.into())].into_iter().chain(entries),
        &current,
        on_change,
    )
}

/// [`optional`], over names.
fn named(
    label: &str,
    hint: &str,
    open: &str,
    names: &[String],
    current: Option<&String>,
    on_change: Callback<Option<String>>,
) -> Html {
    let values: Rc<[String]> = names.into();
    let at = names.iter().position(|name| Some(name) == current);
    optional(
        label,
        hint,
        open,
        names,
        at,
        on_change.reform(move |at: Option<usize>| at.map(|at| values[at].clone())),
    )
}

/// The group, and the level of each condition.
pub fn question(editor: &Editor, view: &View) -> Html {
    let (columns, design) = (&view.columns, &editor.draft.design);
    let groups: Vec<String> = columns
        .group
        .iter()
        .chain(&columns.unused)
        .cloned()
        .collect();
    let condition = |(name, levels): &(String, Vec<String>)| {
        let current = design
            .only
            .iter()
            .find(|only| only.0 == *name)
            .map(|only| &only.1);
        let column = name.clone();
        let choose = editor.at_once(move |choices, level: Option<String>| {
            choices.design.only.retain(|only| only.0 != column);
            choices
                .design
                .only
                .extend(level.map(|level| (column.clone(), level)));
        });
        named(
            &format!("{name} to use"),
            "Keep all to compare them.",
            "All, kept apart",
            levels,
            current,
            choose,
        )
    };
    html! {
        <div class="fields">
            if !groups.is_empty() {
                {named("Groups from", "One only, or the rest would be features.", "None", &groups, columns.group.as_ref(),
                    editor.at_once(|c, name: Option<String>| c.design.labelling.group = Some(name.unwrap_or_default())))}
            }
            { for columns.conditions.iter().map(condition) }
        </div>
    }
}

pub fn signal(editor: &Editor, view: &View) -> Html {
    let (mapping, processing) = (
        &editor.draft.settings.mapping,
        editor.draft.settings.processing,
    );
    // A column goes by its number unless its name is its own.
    let headings: Vec<String> = (view.headings.iter().zip(1..))
        .map(
            |(name, number)| match view.headings.iter().filter(|other| *other == name).count() {
                1 if !name.is_empty() => name.clone(),
                _ => format!("{number}"),
            },
        )
        .collect();
    let part = |(at, label): (usize, &&str)| {
        let choose = editor.later(move |c, name: Option<String>| {
            c.settings.mapping.columns[at] = name.unwrap_or_default()
        });
        named(
            label,
            "",
            "Choose a column",
            &headings,
            mapping.columns.get(at),
            choose,
        )
    };
    let set_signal = editor.later(|choices, at: Option<usize>| {
        let mapping = &mut choices.settings.mapping;
        mapping.signal = at.map(|at| Signal::ALL[at]);
        mapping.columns =
            vec![String::new(); mapping.signal.map_or(0, |signal| signal.parts().len())];
    });
    html! {
        <>
            <div class="fields">
                {optional("The files hold", "", "Automatic", &Signal::ALL.map(|s| s.name().into()), mapping.signal.map(|s| s as usize), set_signal)}
                { for mapping.signal.iter().flat_map(|signal| signal.parts()).enumerate().map(part) }
                {named("Time column", "", "Automatic", &headings, mapping.time.as_ref(), editor.later(|c, name| c.settings.mapping.time = name))}
                {optional("Unit of time", "", "Automatic", &TimeUnit::ALL.map(|u| u.symbol().into()), mapping.time_unit.map(|u| u as usize),
                    editor.later(|c, at: Option<usize>| c.settings.mapping.time_unit = at.map(|at| TimeUnit::ALL[at])))}
                {optional("Unit of length", "Of positions, or of a moment’s lever.", "Automatic", &LengthUnit::ALL.map(|u| u.symbol().into()), mapping.length_unit.map(|u| u as usize),
                    editor.later(|c, at: Option<usize>| c.settings.mapping.length_unit = at.map(|at| LengthUnit::ALL[at])))}
            </div>
            {tick("Swap sideways and front-back", "For people who stood across the plate.", mapping.swap_axes, editor.later(|c, is| c.settings.mapping.swap_axes = is))}
            {tick("Reverse the sideways axis", "Right should be positive. Only MaxX and MinX change.", mapping.reverse[0], editor.later(|c, is| c.settings.mapping.reverse[0] = is))}
            {tick("Reverse the front-back axis", "Forward should be positive. Only MaxY and MinY change.", mapping.reverse[1], editor.later(|c, is| c.settings.mapping.reverse[1] = is))}
            <div class="fields">
                <NumberField label="Sampling rate (Hz)" hint="For files without times." if_empty="From the times" value={mapping.rate}
                    on_change={editor.later(|c, rate| c.settings.mapping.rate = rate)} />
                <NumberField label="Surface’s z (cm)" hint="Seen from the origin of a plate’s moments." value={mapping.surface_z}
                    on_change={editor.later(|c, z: Option<f64>| c.settings.mapping.surface_z = z.unwrap_or_default())} />
                <NumberField label="Resampling window (s)" hint="A wider one lowers velocity and acceleration." value={processing.window}
                    on_change={editor.later(|c, window: Option<f64>| c.settings.processing.window = window.unwrap_or(DEFAULT_WINDOW))} />
                <NumberField label="Crop to (s)" if_empty="Whole recording" value={processing.crop}
                    on_change={editor.later(|c, crop| c.settings.processing.crop = crop)} />
            </div>
            {editor.button()}
            {quiet(view.processing.clone())}
        </>
    }
}

pub fn design(editor: &Editor, view: &View) -> Html {
    let (design, columns) = (&editor.draft.design, &view.columns);
    let (labelling, shape) = (&design.labelling, &design.shape);
    let in_force: Vec<String> = columns
        .conditions
        .iter()
        .map(|(name, _)| name.clone())
        .collect();
    let conditions = labelling.conditions.clone().unwrap_or(in_force);
    let people: Vec<String> = labelling
        .subject
        .iter()
        .chain(&columns.unused)
        .cloned()
        .collect();
    let trials = [
        (Trials::Common, "Mean of as many as all have".into()),
        (Trials::First(1), "The first alone".into()),
    ]
    .into_iter()
    .chain((2..=6).map(|count| (Trials::First(count), format!("Mean of the first {count}"))))
    .chain([(Trials::Each, "A row for each".into())]);
    let oninput = editor.later(|choices, event: InputEvent| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        // The columns that were chosen came from the old reading of the names.
        (choices.design.labelling, choices.design.only) = Default::default();
        choices.design.labelling.pattern = Some(typed).filter(|typed| !typed.is_empty());
    });
    let set_conditions = editor.at_once(|choices, names: Vec<String>| {
        choices.design.only.retain(|only| names.contains(&only.0));
        choices.design.labelling.conditions = Some(names);
    });
    html! {
        <>
            <div class="fields">
                {choice("Repeated trials", "Means are always of equal numbers.", trials, &shape.trials, editor.at_once(|c, trials| c.design.shape.trials = trials))}
                if !people.is_empty() {
                    {named("People from", "", "Automatic", &people, labelling.subject.as_ref(), editor.at_once(|c, name| c.design.labelling.subject = name))}
                }
                {several("Add a condition", "Its levels are never averaged together.", &conditions, &columns.unused, set_conditions)}
                {several("Add a column to the table", "It is a feature unless you make it a stratum.", &labelling.keep, &columns.unused, editor.at_once(|c, names| c.design.labelling.keep = names))}
            </div>
            {tick("Put the conditions side by side", "One row for each person, to compare groups across all conditions in one test.", shape.wide, editor.at_once(|c, is| c.design.shape.wide = is))}
            {tick("Add 12 further descriptors", "Path velocity, sway area per second, mean frequency and other classical measures.", shape.further, editor.at_once(|c, is| c.design.shape.further = is))}
            {tick("Add the Romberg ratio", "Eyes closed over eyes open, for area and velocity.", shape.romberg, editor.at_once(|c, is| c.design.shape.romberg = is))}
            <div class="field">
                <label for="name-pattern">{"Pattern of the file names"}</label>
                <input type="text" id="name-pattern" placeholder="Automatic" autocomplete="off" spellcheck="false"
                    value={labelling.pattern.clone().unwrap_or_default()} {oninput} />
                {quiet("Such as {group}/{subject}_{condition}_{trial}. A * stands for anything else.")}
            </div>
            {editor.button()}
        </>
    }
}

/// A menu that adds to a list of columns, and a button to remove each.
fn several(
    label: &str,
    hint: &str,
    chosen: &[String],
    others: &[String],
    on_change: Callback<Vec<String>>,
) -> Html {
    let list = chosen.to_vec();
    let toggle = on_change.reform(move |name: Option<String>| {
        let added = name.clone().filter(|name| !list.contains(name));
        list.iter()
            .filter(|other| Some(*other) != name.as_ref())
            .cloned()
            .chain(added)
            .collect()
    });
    let remove = |name: &String| {
        let value = Some(name.clone());
        html! { <button class="small" onclick={toggle.reform(move |_| value.clone())}>{format!("Remove “{name}”")}</button> }
    };
    html! {
        <div class="field">
            {named(label, hint, "Choose a column", others, None, toggle.clone())}
            <div class="row">{ for chosen.iter().map(remove) }</div>
        </div>
    }
}
