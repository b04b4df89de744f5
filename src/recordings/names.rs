//! Whose a recording is, and in which condition, from the name of its file and folders.

use std::collections::BTreeSet;

use super::headings::look_up;
use super::label::{Label, MOST_LEVELS};
use crate::phrases::quoted;
use crate::study::sets_of;
use crate::table::words;

pub const OPEN: &str = "Open";
pub const CLOSED: &str = "Closed";
/// The condition of a file whose name lacks the word that others have.
const UNMARKED: &str = "Unmarked";

type Vocabulary = &'static [(&'static str, &'static str)];

const EYES: Vocabulary = &[
    (OPEN, "eo oe yo open eyesopen eyeopen openeyes yeuxouverts"),
    (
        CLOSED,
        "ec ce yf closed eyesclosed eyeclosed closedeyes yeuxfermes",
    ),
];
const SURFACES: Vocabulary = &[("Firm", "firm hard rigid"), ("Foam", "foam soft")];
const GROUPS: Vocabulary = &[
    ("Non-faller", "nonfaller nonfallers nofall nofalls"),
    ("Faller", "faller fallers"),
    ("Control", "control controls"),
    ("Ctrl", "ctrl"),
    ("HC", "hc"),
    ("Healthy", "healthy"),
    ("Patient", "patient patients"),
    ("Case", "case cases"),
    ("PD", "pd"),
    ("Old", "old older elderly"),
    ("Young", "young younger"),
];

/// What a number is, by the letters before it.
#[derive(Clone, Copy, PartialEq)]
enum Counts {
    People,
    Trials,
    Conditions,
}

const PREFIXES: [(Counts, &str); 3] = [
    (Counts::People, "p s id pt sub subj subject participant"),
    (Counts::Trials, "trial rep repeat run try essai"),
    (Counts::Conditions, "visit session ses cond condition day"),
];

pub struct Named {
    /// Empty if a name does not fit the user's pattern.
    pub subjects: Vec<String>,
    pub labels: Vec<Label>,
}

/// [`OPEN`] or [`CLOSED`], if a condition's name says so.
pub fn eyes(level: &str) -> Option<&'static str> {
    look_up(EYES, &words(level).concat())
}

pub fn without_extension(name: &str) -> &str {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    match name.rsplit_once('.') {
        Some((stem, end))
            if (3..=4).contains(&end.len()) && end.chars().all(char::is_alphabetic) =>
        {
            stem
        }
        _ => name,
    }
}

/// A word or a number.
struct Run {
    text: String,
    /// Whether nothing parts it from the run before.
    is_glued: bool,
}

fn is_number(text: &str) -> bool {
    text.chars().all(char::is_numeric)
}

/// Whether the names have signs, as in `LD+` and `LD-`. If plus joins words in them all, it is a space.
fn have_signs(names: &[String]) -> bool {
    let joins = |name: &String| {
        let mut after_plus = name.split('+').skip(1);
        after_plus.any(|rest| rest.starts_with(char::is_alphanumeric)) && !name.contains("_+")
    };
    names.iter().any(|name| name.contains('+')) && !names.iter().all(joins)
}

/// `S01eyesOpen` is `S`, `01`, `eyes` and `Open`. With `signs`, `LD+`, `LD-` and `+10` keep theirs;
/// `_-10` always does.
fn runs(name: &str, signs: bool) -> Vec<Run> {
    let (mut runs, mut before) = (Vec::<Run>::new(), ' ');
    let mut chars = name
        .chars()
        .map(|c| if c == '−' { '-' } else { c })
        .peekable();
    while let Some(c) = chars.next() {
        let after = chars.peek().copied().unwrap_or(' ');
        let is_glued = before.is_alphanumeric();
        let turns =
            c.is_numeric() != before.is_numeric() || (before.is_lowercase() && c.is_uppercase());
        let is_sign = matches!(c, '+' | '-') && (signs || before == '_');
        match runs.last_mut() {
            Some(run) if is_sign && is_glued && (c == '+' || !after.is_alphanumeric()) => {
                run.text.push(c)
            }
            _ if is_sign && matches!(before, '_' | ' ' | '/') && after.is_numeric() => {
                runs.push(Run {
                    text: c.into(),
                    is_glued,
                });
                before = after;
                continue;
            }
            _ if !c.is_alphanumeric() => {}
            Some(run) if is_glued && !turns => run.text.push(c),
            _ => runs.push(Run {
                text: c.into(),
                is_glued,
            }),
        }
        before = c;
    }
    runs
}

/// Removes the vocabulary's phrases, and returns the level that the last one names.
fn extract(runs: &mut Vec<Run>, vocabulary: Vocabulary) -> String {
    let (mut level, mut at) = ("", 0);
    while at < runs.len() {
        let phrase = |end: usize| {
            let text: String = runs[at..end].iter().map(|run| run.text.as_str()).collect();
            Some((end, look_up(vocabulary, &text.to_lowercase())?))
        };
        let Some((end, found)) = (at + 1..=runs.len().min(at + 2)).rev().find_map(phrase) else {
            at += 1;
            continue;
        };
        level = found;
        runs.drain(at..end);
        if let Some(next) = runs.get_mut(at) {
            next.is_glued = false;
        }
    }
    level.into()
}

/// Puts back together what belongs together, such as `P01` or `trial 2`.
fn tokens(runs: Vec<Run>) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for Run { text, is_glued } in runs {
        let is_prefix = |word: &str| look_up(&PREFIXES, &word.to_lowercase()).is_some();
        match tokens.last_mut() {
            Some(last) if is_number(&text) && is_prefix(last) => *last += &text,
            Some(last) if is_glued && !last.ends_with(char::is_numeric) && !is_prefix(&text) => {
                *last += &text
            }
            _ => tokens.push(text),
        }
    }
    tokens
}

fn counts(token: &str) -> Option<Counts> {
    let prefix = token.trim_end_matches(char::is_numeric);
    look_up(&PREFIXES, &prefix.to_lowercase()).filter(|_| prefix.len() < token.len())
}

fn variety<'a>(values: impl Iterator<Item = &'a String>) -> usize {
    BTreeSet::from_iter(values.map(|value| value.to_lowercase())).len()
}

/// Where each name has the person: at a code such as `P01`, or else at the first part that varies
/// nearly as much as any. Dates, clock times and counts of trials come last.
fn subject_places(names: &[Vec<String>], groups: &[String]) -> Vec<usize> {
    let coded = |tokens: &Vec<String>| {
        tokens
            .iter()
            .position(|t| counts(t) == Some(Counts::People))
    };
    if let Some(places) = names.iter().map(coded).collect() {
        return places;
    }
    let merit = |place: usize| {
        let tokens = || names.iter().map(move |tokens| &tokens[place]);
        let is_stamp = tokens().all(|token| token.len() >= 6 && is_number(token));
        let is_count = tokens().all(|token| counts(token).is_some());
        let people = BTreeSet::from_iter(tokens().zip(groups)).len();
        ((people > 1, !is_count, !is_stamp), people)
    };
    let merits = Vec::from_iter((0..names.iter().map(Vec::len).min().unwrap_or(0)).map(merit));
    let (best, most) = merits.iter().max().copied().unwrap_or_default();
    let place = merits
        .iter()
        .position(|&(kind, people)| kind == best && 2 * people > most);
    vec![place.unwrap_or(0); names.len()]
}

/// Known words give the eyes, the surface and the group. Other numbers count trials, and other
/// words are a further condition.
pub fn guess(names: &[String]) -> Named {
    let signs = have_signs(names);
    let mut runs: Vec<_> = names
        .iter()
        .map(|name| runs(without_extension(name), signs))
        .collect();
    let [eyes, surfaces, groups] = [EYES, SURFACES, GROUPS]
        .map(|known| Vec::from_iter(runs.iter_mut().map(|runs| extract(runs, known))));
    let mut tokens: Vec<_> = runs.into_iter().map(tokens).collect();
    let places = subject_places(&tokens, &groups);
    let mut subjects: Vec<String> = (tokens.iter_mut().zip(places))
        .map(|(tokens, at)| {
            if at < tokens.len() {
                tokens.remove(at)
            } else {
                "1".into()
            }
        })
        .collect();

    let is_common = |word: &String| tokens.iter().all(|other| other.contains(word));
    let common: Vec<&String> = tokens
        .iter()
        .take(1)
        .flatten()
        .filter(|t| is_common(t))
        .collect();
    let rest = |(tokens, subject): (&Vec<String>, &String)| {
        let tells = |token: &&String| {
            !is_number(token)
                && counts(token) != Some(Counts::Trials)
                && *token != subject
                && !common.contains(token)
        };
        let words: Vec<String> = tokens
            .iter()
            .filter(tells)
            .map(|t| t.to_lowercase())
            .collect();
        words.join(" ")
    };
    let mut others: Vec<String> = tokens.iter().zip(&subjects).map(rest).collect();
    // Too many for conditions: first names, say.
    if variety(others.iter()) > MOST_LEVELS {
        for (subject, other) in subjects.iter_mut().zip(&mut others) {
            *subject = format!("{subject} {}", std::mem::take(other)).trim().into();
        }
    }
    respell(&mut subjects);
    // Each group may number its people from 1.
    let people = sets_of(0..names.len(), |file| &subjects[file]);
    let restarts = people
        .iter()
        .any(|files| variety(files.iter().map(|&f| &groups[f])) > 1);
    for (subject, group) in subjects.iter_mut().zip(&groups) {
        if !group.is_empty() && (restarts || is_number(subject)) {
            *subject = format!("{group} {subject}");
        }
    }
    let condition = |name: &str, mut values: Vec<String>| {
        let blanks = values.iter_mut().filter(|value| value.is_empty());
        blanks.for_each(|value| *value = UNMARKED.into());
        Label::new(name, values)
    };
    let mut labels = vec![
        condition("Eyes", eyes),
        condition("Surface", surfaces),
        condition("Condition", others),
        Label::new("Group", groups),
    ];
    labels.retain(|label| label.levels().len() > 1);
    Named { subjects, labels }
}

/// Gives `P01`, `p01` and `P-1` the first of their spellings.
fn respell(values: &mut [String]) {
    let plain = |run: Run| run.text.trim_start_matches('0').to_owned();
    let key = |at: usize| {
        let value = values[at].to_lowercase();
        // `LD+` is not `LD-`, `-10` is not `10`, and `0.05` is not `0.5`.
        if value.contains(['+', '.', ',']) || value.trim_matches('-') != value {
            return vec![value];
        }
        runs(&value, false).into_iter().map(plain).collect()
    };
    for set in sets_of(0..values.len(), key) {
        set[1..]
            .iter()
            .for_each(|&at| values[at] = values[set[0]].clone());
    }
}

enum Piece<'a> {
    Literal(char),
    /// `*` has no name.
    Field(Option<&'a str>),
}

/// Reads names by a pattern such as `{group}/{subject}_{eyes}_*`.
pub fn by_pattern(names: &[String], pattern: &str) -> Result<Named, String> {
    let mut pieces = Vec::new();
    let mut rest = without_extension(pattern.trim());
    while let Some(c) = rest.chars().next() {
        let field = rest
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'));
        pieces.push(match field {
            Some((name, _)) => Piece::Field(Some(name)),
            None if c == '*' => Piece::Field(None),
            None => Piece::Literal(c),
        });
        rest = field.map_or(&rest[c.len_utf8()..], |(_, after)| after);
    }
    let mut labels: Vec<Label> = (pieces.iter())
        .filter_map(|piece| match piece {
            Piece::Field(Some(name)) => Some(Label::new(name, Vec::new())),
            _ => None,
        })
        .collect();
    let subject = (labels.iter())
        .position(|label| label.name.eq_ignore_ascii_case("subject"))
        .ok_or(
            "The pattern of the file names needs {subject}, as in {subject}_{condition}_{trial}.",
        )?;
    for name in names {
        let name = without_extension(name);
        let folders = name.match_indices('/').map(|(at, _)| at + 1);
        let mut starts = folders.rev().chain([0]);
        let found = starts.find_map(|start| fit(&pieces, &name[start..], &mut BTreeSet::new()));
        let mut values = found.unwrap_or_default().into_iter().rev();
        for label in &mut labels {
            label.values.push(values.next().unwrap_or_default().into());
        }
    }
    let mut subjects = labels.remove(subject).values;
    respell(&mut subjects);
    labels
        .iter_mut()
        .for_each(|label| respell(&mut label.values));
    if subjects.iter().all(String::is_empty) {
        let (pattern, name) = (quoted(pattern), quoted(&names[0]));
        return Err(format!(
            "No file name fits the pattern {pattern}. The first is {name}."
        ));
    }
    Ok(Named { subjects, labels })
}

/// The named fields' texts, last first. A field takes as little as it can, within one folder's name.
fn fit<'a>(
    pieces: &[Piece],
    text: &'a str,
    tried: &mut BTreeSet<(usize, usize)>,
) -> Option<Vec<&'a str>> {
    match pieces {
        _ if !tried.insert((pieces.len(), text.len())) => None,
        [] => text.is_empty().then(Vec::new),
        [Piece::Literal(c), rest @ ..] => fit(rest, text.strip_prefix(*c)?, tried),
        [Piece::Field(name), rest @ ..] => {
            let ends = usize::from(name.is_some())..=text.find('/').unwrap_or(text.len());
            ends.filter(|&end| text.is_char_boundary(end))
                .find_map(|end| {
                    let mut values = fit(rest, &text[end..], tried)?;
                    values.extend(name.map(|_| &text[..end]));
                    Some(values)
                })
        }
    }
}
