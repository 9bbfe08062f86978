//! What is saved. Every later version must read these, so a field is never renamed, and a new one has a default.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table(pub(crate) &'static str);

/// These hold whatever JSON a world's scripts keep.
pub const PLAYER_DATA: Table = Table("player_data");
pub const DOCUMENTS: Table = Table("documents");
pub const ENTRIES: Table = Table("entries");
pub const SCORES: Table = Table("scores");
pub const PATCHES: Table = Table("patches");

pub trait Row: Serialize + DeserializeOwned {
    const TABLE: Table;

    /// When it is forgotten.
    fn expires(&self) -> Option<Time> {
        None
    }
}

macro_rules! rows {
    ($($row:ident in $table:literal $(until $field:ident)?,)*) => {
        $(impl Row for $row {
            const TABLE: Table = Table($table);
            $(fn expires(&self) -> Option<Time> { self.$field })?
        })*

        impl Table {
            pub(crate) const ALL: [Self; 16] = [PLAYER_DATA, DOCUMENTS, ENTRIES, SCORES, PATCHES, $(Self($table)),*];
        }
    };
}

rows! {
    Account in "accounts" until expires,
    Token in "tokens" until expires,
    Name in "names",
    Subject in "subjects",
    Place in "places",
    OwnParty in "own_parties",
    Pass in "passes" until expires,
    Staff in "staff",
    Sanction in "sanctions" until until,
    Report in "reports" until expires,
    Deed in "deeds",
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// Empty until they first join.
    pub name: String,
    pub avatar: Option<String>,
    /// An argon2 hash.
    pub password: Option<String>,
    /// Raising it signs out every device.
    pub epoch: u32,
    pub is_invited: bool,
    /// The host's own site signs them in, and names them.
    pub is_vouched_for: bool,
    pub blocked: Vec<u64>,
    /// Where they last came from, for a ban.
    pub address: String,
    /// The hash of the mark of the browser that they last came in, or nothing.
    pub browser: String,
    pub seen: Time,
    /// Only a guest of one tab has this. Their name is theirs only while they are here.
    pub expires: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub account: u64,
    pub epoch: u32,
    pub expires: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub account: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub account: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub map: String,
    pub position: [f64; 3],
    /// In degrees.
    pub yaw: f32,
    pub health: Option<f32>,
    /// Their own, or the one that they were visiting.
    pub party: u64,
}

/// For an account that schema 1 saved. Any other's own party has the account's number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnParty {
    pub party: u64,
    /// The party that they were last in, if it has no data and became nobody's. They do not go back to it.
    pub abandoned: Option<u64>,
}

/// A link that makes its opener an owner, or invites them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub is_for_owner: bool,
    pub uses_left: u32,
    pub expires: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Player,
    Moderator,
    Owner,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Staff {
    pub role: Role,
}

/// A ban or a mute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sanction {
    pub account: u64,
    pub name: String,
    pub reason: String,
    pub until: Option<Time>,
    /// The address that is banned along with the account.
    pub address: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub time: Time,
    pub by: String,
    pub account: u64,
    pub name: String,
    pub reason: String,
    /// What they last said that the reporter could read.
    pub lines: Vec<String>,
    pub expires: Option<Time>,
}

/// One line of the moderation log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    pub time: Time,
    pub by: String,
    pub by_account: Option<u64>,
    pub action: String,
    pub target: String,
    pub target_account: Option<u64>,
    pub detail: String,
}

/// A key that sorts by time, whichever node made the id.
pub fn serial_key(time: Time, id: u64) -> String {
    format!("{time:012}{id:020}")
}
