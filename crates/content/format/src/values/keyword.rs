//! Choices among Holm's own words, which may be spelt as freely as keys.

use std::marker::PhantomData;

use super::{ValueType, name};
use crate::Type;
use crate::names::is_key;
use crate::node::Node;

/// Declares an enum with a word for each variant. The text after `as` completes the error "there is no …".
macro_rules! keywords {
    ($(#[$attribute:meta])* pub enum $name:ident as $what:literal { $($variant:ident = $word:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant,)*
        }

        impl $crate::Keyword for $name {
            const WHAT: &'static str = $what;
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    };
}
pub(crate) use keywords;

/// An enum that is written as one of a few words.
pub trait Keyword: Copy + 'static {
    const WHAT: &'static str;
    const ALL: &'static [Self];

    fn word(self) -> &'static str;
}

pub(crate) struct KeywordType<K>(PhantomData<K>);

/// The field's type says which words are allowed.
pub(crate) fn keyword<K: Keyword>() -> KeywordType<K> {
    KeywordType(PhantomData)
}

fn words<K: Keyword>() -> Vec<&'static str> {
    K::ALL.iter().map(|keyword| keyword.word()).collect()
}

impl<K: Keyword> ValueType for KeywordType<K> {
    type Value = K;

    fn read(&self, node: &Node) -> Option<K> {
        let (written, words) = (name(K::WHAT).read(node)?, words::<K>());
        let index = words.iter().position(|word| is_key(&written.text, word)).or_else(|| written.find_in(&words))?;
        Some(K::ALL[index])
    }

    fn describe(&self) -> Type {
        Type::Keyword { words: words::<K>() }
    }
}
