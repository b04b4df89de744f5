//! Recognising dates, and putting them in order. Their values are never analysed.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Year, month, day and second of the day.
pub type Moment = [u32; 4];

pub(super) fn is_date(text: &str) -> bool {
    parse(text, true).or_else(|| parse(text, false)).is_some()
}

/// Each date in sortable form; `None` if one is no date, or if day and month cannot be told apart.
pub fn chronology(dates: &[String]) -> Option<Vec<Moment>> {
    let read = |day_first| {
        dates
            .iter()
            .map(|date| parse(date, day_first))
            .collect::<Option<Vec<_>>>()
    };
    match (read(true), read(false)) {
        (Some(a), Some(b)) => (a == b).then_some(a),
        (a, b) => a.or(b),
    }
}

fn parse(text: &str, day_first: bool) -> Option<Moment> {
    if text.len() > 40 {
        return None;
    }
    let (date, second) = match text.find(':') {
        Some(colon) => {
            let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (
                date.trim_end_matches([' ', 'T', ',']),
                Some(time(&text[date.len()..])?),
            )
        }
        None => (text, None),
    };
    if date.is_empty() {
        return Some([0, 0, 0, second?]);
    }
    let parts: Vec<&str> = date
        .split(['-', '/', '.', ' ', ','])
        .filter(|part| !part.is_empty())
        .collect();
    let [year, month, day] = match parts[..] {
        [year, month, day] if year.len() == 4 && year.parse::<u32>().is_ok() => [year, month, day],
        [month, day, year] if month_named(month).is_some() => [year, month, day],
        [day, month, year] if day_first || date.contains('.') || month_named(month).is_some() => {
            [year, month, day]
        }
        [month, day, year] => [year, month, day],
        [month, year] if month_named(month).is_some() => [year, month, "1"],
        _ => return None,
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let month = month_named(month).or(month.parse().ok())?;
    let day = day.parse().ok()?;
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some([
        year,
        month,
        day,
        second.unwrap_or(0),
    ])
}

fn month_named(word: &str) -> Option<u32> {
    let word = word.to_ascii_lowercase();
    (1..)
        .zip(MONTHS)
        .find(|(_, name)| word.len() >= 3 && name.starts_with(&word))
        .map(|(month, _)| month)
}

/// Ratios and titres such as `1:1` and `1:160` are not times.
fn time(text: &str) -> Option<u32> {
    let end = text
        .find(|c: char| !c.is_ascii_digit() && c != ':')
        .unwrap_or(text.len());
    let mut parts = text[..end].split(':');
    let mut hour = parts
        .next()?
        .parse()
        .ok()
        .filter(|&hour: &u32| hour <= 24)?;
    let sixtieths = |part: &str| {
        part.parse()
            .ok()
            .filter(|&value: &u32| part.len() == 2 && value < 60)
    };
    let (minute, second) = (
        sixtieths(parts.next()?)?,
        parts.next().map_or(Some(0), sixtieths)?,
    );
    match text[end..].trim().to_ascii_lowercase().as_str() {
        "am" => hour %= 12,
        "pm" => hour = hour % 12 + 12,
        _ => {}
    }
    Some(hour * 3600 + minute * 60 + second)
}
