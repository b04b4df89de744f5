//! Which columns are in, which are out and why, and one click to move either.

use std::rc::Rc;

use yew::prelude::*;

use crate::phrases::counted;
use crate::study::SetAside;
use crate::ui::controls::{Fold, quiet, search_box, small_button};
use crate::ui::model::use_model;
use crate::worker::message::PlanView;

/// Shorter lists need no search.
const SHORT_LIST: usize = 20;

#[derive(PartialEq, Properties)]
pub struct ColumnListsProps {
    pub view: Rc<PlanView>,
    pub search: UseStateHandle<String>,
}

/// Takes `column` off `undo` if an earlier click put it there, and otherwise adds it to `add`.
fn move_column(column: &str, undo: &mut Vec<String>, add: &mut Vec<String>) {
    if let Some(index) = undo.iter().position(|name| name == column) {
        undo.remove(index);
    } else if !add.iter().any(|name| name == column) {
        add.push(column.into());
    }
}

#[component]
pub fn ColumnLists(ColumnListsProps { view, search }: &ColumnListsProps) -> Html {
    let model = use_model();
    let feature = |name: &String| {
        let column = name.clone();
        let leave_out = model.edit(move |form, ()| {
            move_column(&column, &mut form.roles.include, &mut form.roles.ignore)
        });
        html! { <li><div>{name}</div>{small_button("Leave out", name, leave_out)}</li> }
    };
    let set_aside = |aside: &SetAside| {
        let column = aside.column.clone();
        let can_return = aside.restorable || model.state.form.roles.ignore.contains(&column);
        let restore = model.edit(move |form, ()| {
            move_column(&column, &mut form.roles.ignore, &mut form.roles.include)
        });
        html! {
            <li>
                <div>{&aside.column}{quiet(aside.reason.clone())}</div>
                if can_return { {small_button("Restore", &aside.column, restore)} }
            </li>
        }
    };
    let list = |label: &'static str, total: usize, items: Vec<Html>| {
        let shown = items.len();
        html! {
            <>
                if total > SHORT_LIST || !search.is_empty() {
                    {search_box("Search these columns", search)}
                }
                <ul class="columns" tabindex="0" aria-label={label}>{ for items }</ul>
                if shown < total {
                    {quiet(format!("Showing {shown} of {}.", counted(total, "column")))}
                }
            </>
        }
    };
    let features = view.plan.features.iter().map(feature).collect();
    let set_aside = view.plan.set_aside.iter().map(set_aside).collect();
    html! {
        <div class="folds">
            if view.features > 0 {
                <Fold title={format!("{} in", counted(view.features, "feature"))}>
                    {list("Features in", view.features, features)}
                </Fold>
            }
            if view.set_aside > 0 {
                <Fold title={format!("{} set aside", counted(view.set_aside, "column"))} open=true>
                    {list("Columns set aside", view.set_aside, set_aside)}
                </Fold>
            }
        </div>
    }
}
