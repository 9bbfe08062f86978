//! A key with two forms, such as a preset's name or a table that changes one.

use toml::de::DeValue;

use super::ValueType;
use crate::Type;
use crate::key::Defaulted;
use crate::node::Node;

#[derive(Clone, Debug)]
pub enum Either<A, B> {
    First(A),
    Second(B),
}

pub(crate) struct EitherType<A, B>(A, B);

/// The two must be written as different TOML types, since that decides which is read.
pub(crate) fn either<A: ValueType, B: ValueType>(first: A, second: B) -> EitherType<A, B> {
    EitherType(first, second)
}

impl<A: ValueType, B: ValueType> EitherType<A, B> {
    pub(crate) fn or_first(self, default: A::Value) -> Defaulted<Self, A::Value> {
        Defaulted { value_type: self, default, label: None, convert: Either::First }
    }
}

impl<A: ValueType, B: ValueType> ValueType for EitherType<A, B> {
    type Value = Either<A::Value, B::Value>;

    fn read(&self, node: &Node) -> Option<Self::Value> {
        let [first, second] = [self.0.describe(), self.1.describe()].map(|it| syntaxes(&it));
        let written = Syntax::of(node.raw);
        if first.contains(&written) {
            self.0.read(node).map(Either::First)
        } else if second.contains(&written) {
            self.1.read(node).map(Either::Second)
        } else {
            let allowed: Vec<_> = first.iter().chain(&second).map(|syntax| syntax.help()).collect();
            node.span.expected(&allowed.join(", or "))
        }
    }

    fn describe(&self) -> Type {
        let flatten = |it| if let Type::Either { options } = it { options } else { vec![it] };
        Type::Either { options: [self.0.describe(), self.1.describe()].into_iter().flat_map(flatten).collect() }
    }
}

/// The types of TOML itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Flag,
    Number,
    Text,
    Date,
    List,
    Table,
}

impl Syntax {
    fn of(raw: &DeValue) -> Self {
        match raw {
            DeValue::Boolean(_) => Self::Flag,
            DeValue::Integer(_) | DeValue::Float(_) => Self::Number,
            DeValue::String(_) => Self::Text,
            DeValue::Datetime(_) => Self::Date,
            DeValue::Array(_) => Self::List,
            DeValue::Table(_) => Self::Table,
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Flag => "true or false, without quotes",
            Self::Number => "a number, without quotes or units",
            Self::Text => "text in quotes",
            Self::Date => "a date",
            Self::List => "a list",
            Self::Table => "a table, such as { key = value }",
        }
    }
}

/// The TOML types in which a value of this type can be written.
fn syntaxes(value_type: &Type) -> Vec<Syntax> {
    match value_type {
        Type::Flag => vec![Syntax::Flag],
        Type::Number { .. } | Type::Whole { .. } => vec![Syntax::Number],
        Type::Text | Type::Name { .. } | Type::File | Type::Colour | Type::Keyword { .. } => vec![Syntax::Text],
        Type::Numbers { spreads: true, .. } => vec![Syntax::Number, Syntax::List],
        Type::Numbers { .. } | Type::Place { .. } | Type::List { .. } => vec![Syntax::List],
        Type::Named { .. } | Type::Table { .. } => vec![Syntax::Table],
        Type::Either { options } => options.iter().flat_map(syntaxes).collect(),
        Type::Anything => vec![Syntax::Flag, Syntax::Number, Syntax::Text, Syntax::List, Syntax::Table],
    }
}
