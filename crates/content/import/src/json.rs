//! JSON for formats in which any field may be absent, null or of another type. A list of numbers takes 8 bytes for each.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::{ImportError, Result, damaged};

const MAX_VALUES: usize = 32_000_000;
const MAX_FIELDS: usize = 4_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Json {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(Box<str>),
    Numbers(Box<[f64]>),
    List(Box<[Json]>),
    /// Sorted by key.
    Object(Box<[(Box<str>, Json)]>),
}

/// Decodes text in the encoding of its byte order mark, or else UTF-8. Returns `None` unless it starts like a JSON object.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]).0;
    start.trim_start().starts_with('{').then(|| encoding_rs::UTF_8.decode(bytes).0)
}

/// Limits the text's size before it is parsed, since a tree takes many times the memory of its text.
pub(crate) fn check_size(text: &str, most_values: usize, limit: &'static str) -> Result<()> {
    let count = |wanted: &[u8]| text.bytes().filter(|byte| wanted.contains(byte)).count();
    match text.len() {
        ..MAX_FIELDS => Ok(()),
        _ if count(b",") > most_values => Err(ImportError::TooLarge(limit)),
        _ if count(b":[{") > MAX_FIELDS => Err(ImportError::TooLarge("4,000,000 fields and lists")),
        _ => Ok(()),
    }
}

pub(crate) fn fault(error: serde_json::Error) -> ImportError {
    if error.is_eof() { damaged("the file is cut short") } else { damaged(error) }
}

impl Json {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        check_size(text, MAX_VALUES, "32,000,000 numbers")?;
        serde_json::from_str(text.trim_end_matches('\0')).map_err(fault)
    }

    pub(crate) fn object(fields: impl IntoIterator<Item = (Box<str>, Self)>) -> Self {
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        Self::Object(fields.into())
    }

    pub(crate) fn is_some(&self) -> bool {
        !matches!(self, Self::Null)
    }

    /// Whether the value is anything but null, false, zero or empty.
    pub(crate) fn is_set(&self) -> bool {
        match self {
            Self::Object(fields) => !fields.is_empty(),
            Self::Numbers(numbers) => !numbers.is_empty(),
            Self::List(_) => true,
            _ => self.flag().unwrap_or(!self.text().is_empty()),
        }
    }

    pub(crate) fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_some() { self } else { other }
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            Self::Text(text) if matches!(&**text, "true" | "false") => Some(&**text == "true"),
            _ => self.number().map(|number| number != 0.0),
        }
    }

    pub(crate) fn number(&self) -> Option<f32> {
        let number = match self {
            Self::Number(number) => *number as f32,
            _ => self.text().parse().ok()?,
        };
        number.is_finite().then_some(number)
    }

    pub(crate) fn number_or(&self, default: f32) -> f32 {
        self.number().unwrap_or(default)
    }

    /// Reads an index from a number or from text. Returns `None` for anything else, and for a negative number.
    pub(crate) fn index(&self) -> Option<usize> {
        match self {
            Self::Number(number) => (*number >= 0.0).then_some(*number as usize),
            _ => self.text().parse().ok(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// Text, or a number as text. None if it is empty.
    pub(crate) fn id(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            _ => Some(self.text().to_owned()).filter(|text| !text.is_empty()),
        }
    }

    pub(crate) fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    pub(crate) fn floats(&self) -> Vec<f32> {
        self.numbers().iter().map(|number| *number as f32).collect()
    }

    /// Its first `N` numbers, if it has that many.
    pub(crate) fn array<const N: usize>(&self) -> Option<[f32; N]> {
        let numbers = self.numbers().first_chunk::<N>()?.map(|number| number as f32);
        numbers.iter().all(|number| number.is_finite()).then_some(numbers)
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }
}

impl Index<&str> for Json {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        let Self::Object(fields) = self else { return &Self::Null };
        fields.binary_search_by(|(name, _)| (**name).cmp(key)).map_or(&Self::Null, |found| &fields[found].1)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Json, A::Error> {
        let (mut numbers, mut items) = (Vec::new(), Vec::new());
        while let Some(item) = sequence.next_element()? {
            match item {
                Json::Number(number) if items.is_empty() => numbers.push(number),
                _ if numbers.len() + items.len() >= MAX_FIELDS => {
                    return Err(serde::de::Error::custom("a long list holds something that is not a number"));
                }
                item => items.extend(numbers.drain(..).map(Json::Number).chain([item])),
            }
        }
        Ok(if items.is_empty() { Json::Numbers(numbers.into()) } else { Json::List(items.into()) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let fields: Vec<(Box<str>, Json)> =
            std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?;
        // JavaScript writes a typed array as `{"0": 1, "1": 0}`.
        let number = |(place, (key, value)): (usize, &(Box<str>, Json))| match value {
            Json::Number(number) if key.parse() == Ok(place) => Some(*number),
            _ => None,
        };
        let numbers = fields.iter().enumerate().map(number).collect::<Option<Box<[f64]>>>();
        Ok(numbers.filter(|numbers| !numbers.is_empty()).map_or_else(|| Json::object(fields), Json::Numbers))
    }
}
