//! Cutting long lists and texts down to what the page shows.

use std::ops::Range;

pub const MENU_LENGTH: usize = 400;
const CELL_CHARACTERS: usize = 200;

pub fn matcher(search: &str) -> impl Fn(&str) -> bool {
    let search = search.trim().to_lowercase();
    move |name| search.is_empty() || name.to_lowercase().contains(&search)
}

pub fn within(range: Range<usize>, length: usize) -> Range<usize> {
    range.start.min(length)..range.end.min(length)
}

pub fn cell(text: &str) -> String {
    text.chars().take(CELL_CHARACTERS).collect()
}
