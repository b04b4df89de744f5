//! Lays out any [`Document`].

use std::rc::Rc;

use yew::prelude::*;

use super::table::TableView;
use crate::report::document::{Block, Document, KeyFigure, Section};
use crate::ui::controls::{Fold, cautions, definitions, list};
use crate::ui::figure::FigureView;
use crate::ui::state::Shown;

/// `is_current` gives the verdict its id, by which scripts know that the analysis is complete.
pub fn summary(document: &Document, is_current: bool) -> Html {
    let verdict = &document.verdict;
    let key_figure = |figure: &KeyFigure| {
        html! {
            <div>
                <dt>{&figure.label}</dt>
                <dd class="value">{&figure.value}</dd>
                <dd class="quiet">{&figure.meaning}</dd>
            </div>
        }
    };
    html! {
        <div class="summary">
            <div class="stack">
                <div id={is_current.then_some("verdict")} class="verdict stack">
                    <h3 class="headline">{&verdict.headline}</h3>
                    if !verdict.key_figures.is_empty() {
                        <dl class="key-figures">
                            { for verdict.key_figures.iter().map(key_figure) }
                        </dl>
                    }
                    { for verdict.details.iter().map(|text| html! { <p>{text}</p> }) }
                </div>
                {cautions(&document.warnings)}
            </div>
            if !document.facts.is_empty() {
                <div class="facts stack">
                    <h4>{"What was analysed"}</h4>
                    {list(&document.facts)}
                </div>
            }
        </div>
    }
}

#[derive(Properties)]
pub struct EvidenceProps {
    pub shown: Rc<Shown>,
}

impl PartialEq for EvidenceProps {
    fn eq(&self, other: &Self) -> bool {
        self.shown.id == other.shown.id
    }
}

#[component]
pub fn Evidence(props: &EvidenceProps) -> Html {
    props
        .shown
        .finished
        .document
        .sections
        .iter()
        .map(section)
        .collect()
}

fn section(section: &Section) -> Html {
    let blocks = html! { <div class="blocks">{ for section.blocks.iter().map(block) }</div> };
    if section.folded {
        return html! { <Fold title={section.heading.clone()}>{blocks}</Fold> };
    }
    html! { <section class="evidence stack"><h3>{&section.heading}</h3>{blocks}</section> }
}

fn block(block: &Block) -> Html {
    match block {
        Block::Paragraph(text) => html! { <p>{text}</p> },
        Block::List(items) => list(items),
        Block::Figure(figure) => html! { <FigureView figure={Rc::new(figure.clone())} /> },
        Block::Table(table) => html! { <TableView table={table.clone()} /> },
    }
}

pub fn settings(document: &Document) -> Html {
    html! {
        <section class="evidence stack">
            <h3>{"What made this result"}</h3>
            <dl class="settings-used">{definitions(&document.settings)}</dl>
        </section>
    }
}
