use std::fmt;
use std::sync::Arc;

pub(crate) const INSTANCES: &str = "instance:";
pub(crate) const ENTITIES: &str = "entities:";
pub(crate) const WEBHOOKS: &str = "webhook:";
/// Holm keeps entries of its own in collections whose names start with these, and go on with that of a map or a webhook.
pub const OWN_COLLECTIONS: [&str; 3] = [INSTANCES, ENTITIES, WEBHOOKS];

/// The name of one document: `world`, `map ID`, `party NUMBER`, `player ACCOUNT`, `entry COLLECTION/KEY` or
/// `score LEADERBOARD/PERIOD/ACCOUNT`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(Arc<str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    World,
    Map,
    Party,
    Player,
    Entry,
    Score,
}

impl Key {
    pub fn world() -> Self {
        "world".into()
    }

    pub fn map(id: &str) -> Self {
        format!("map {}", id.to_lowercase()).as_str().into()
    }

    pub fn party(number: u64) -> Self {
        format!("party {number}").as_str().into()
    }

    pub fn player(account: impl fmt::Display) -> Self {
        format!("player {account}").as_str().into()
    }

    pub fn entry(collection: &str, key: &str) -> Self {
        format!("entry {}/{key}", collection.to_lowercase()).as_str().into()
    }

    /// The `[data.instance]` of the instance of a map that has this key.
    pub fn instance(map: &str, key: &str) -> Self {
        Self::entry(&format!("{INSTANCES}{map}"), key)
    }

    /// The saved entities of that instance.
    pub fn entities(map: &str, key: &str) -> Self {
        Self::entry(&format!("{ENTITIES}{map}"), key)
    }

    pub fn scope(&self) -> Scope {
        match self.0.split(' ').next() {
            Some("map") => Scope::Map,
            Some("party") => Scope::Party,
            Some("player") => Scope::Player,
            Some("entry") => Scope::Entry,
            Some("score") => Scope::Score,
            _ => Scope::World,
        }
    }

    /// The number of the account that a document may belong to: a player's own, their party's, their score, or an
    /// entry whose key starts with it.
    pub fn account(&self) -> Option<u64> {
        let digits = match self.scope() {
            Scope::World | Scope::Map => return None,
            Scope::Player | Scope::Party => self.rest(),
            Scope::Score => self.rest().splitn(3, '/').nth(2)?,
            Scope::Entry => self.rest().split_once('/')?.1.split(|letter: char| !letter.is_ascii_digit()).next()?,
        };
        digits.parse().ok()
    }

    /// Returns the part of the key after the scope, such as the ID in `map ID`.
    pub fn rest(&self) -> &str {
        self.0.split_once(' ').map_or("", |(_, rest)| rest)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
