//! Flags, texts and colours.

use toml::de::DeValue;

use super::ValueType;
use super::numbers::script_number;
use crate::Type;
use crate::key::Defaulted;
use crate::node::Node;

const MAX_TEXT_CHARS: usize = 1000;

pub(crate) struct FlagType;

pub(crate) fn flag() -> FlagType {
    FlagType
}

impl ValueType for FlagType {
    type Value = bool;

    fn read(&self, node: &Node) -> Option<bool> {
        node.raw.as_bool().or_else(|| node.span.expected("true or false, without quotes"))
    }

    fn describe(&self) -> Type {
        Type::Flag
    }
}

pub(crate) struct TextType;

pub(crate) fn text() -> TextType {
    TextType
}

impl ValueType for TextType {
    type Value = String;

    fn read(&self, node: &Node) -> Option<String> {
        let text = node.raw.as_str().or_else(|| node.span.expected("text in quotes"))?;
        if text.chars().count() > MAX_TEXT_CHARS {
            return node.span.expected("at most 1,000 characters");
        }
        Some(text.into())
    }

    fn describe(&self) -> Type {
        Type::Text
    }
}

pub(crate) struct ColourType;

/// However it is written, it reads as `#rrggbb`.
pub(crate) fn colour() -> ColourType {
    ColourType
}

impl ColourType {
    /// Gives it a default, with a word for those who cannot picture the digits.
    pub(crate) fn or_named(self, label: &'static str, default: &'static str) -> Defaulted<Self, &'static str> {
        Defaulted { value_type: self, default, label: Some(label), convert: String::from }
    }
}

impl ValueType for ColourType {
    type Value = String;

    fn read(&self, node: &Node) -> Option<String> {
        let bytes = node.raw.as_str().and_then(holm_data::parse_colour);
        let [red, green, blue] = bytes.or_else(|| node.span.expected("a colour such as \"#86b04c\" or \"gold\""))?;
        Some(format!("#{red:02x}{green:02x}{blue:02x}"))
    }

    fn describe(&self) -> Type {
        Type::Colour
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Number(f64),
    Text(String),
    Flag(bool),
}

pub(crate) struct ScalarType;

pub(crate) fn scalar() -> ScalarType {
    ScalarType
}

impl ValueType for ScalarType {
    type Value = Scalar;

    fn read(&self, node: &Node) -> Option<Scalar> {
        match node.raw {
            DeValue::Integer(_) | DeValue::Float(_) => script_number().read(node).map(Scalar::Number),
            DeValue::String(_) => text().read(node).map(Scalar::Text),
            DeValue::Boolean(flag) => Some(Scalar::Flag(*flag)),
            _ => node.span.expected("a number, a text or a flag"),
        }
    }

    fn describe(&self) -> Type {
        Type::Either { options: vec![script_number().describe(), Type::Text, Type::Flag] }
    }
}
