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

    /// When the row expires.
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
            pub(crate) const ALL: [Self; 19] = [PLAYER_DATA, DOCUMENTS, ENTRIES, SCORES, PATCHES, $(Self($table)),*];
        }
    };
}

rows! {
    Account in "accounts" until expires,
    Token in "tokens" until expires,
    Name in "names",
    Subject in "subjects",
    LastPlace in "places",
    OwnParty in "own_parties",
    AccessLink in "passes" until expires,
    Staff in "staff",
    Sanction in "sanctions" until until,
    Report in "reports" until expires,
    ClosedReport in "closed_reports" until expires,
    AuditEntry in "deeds",
    Rules in "rules",
    FailedAttempts in "tries" until until,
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
    /// The key of the last invitation that they used. It stays when their invitation is withdrawn.
    pub invitation: Option<String>,
    /// They cannot change a name that the staff have chosen.
    pub is_named_by_staff: bool,
    /// The players whose ban or mute covered this guest when they added a password. Adding one does not escape it.
    pub sanctioned_with: Vec<u64>,
    /// The host's own site signs them in, and names them.
    pub is_vouched_for: bool,
    pub blocked: Vec<u64>,
    /// Where they last came from, for a ban.
    pub address: String,
    /// The hash of the mark of the browser that they last came in, or nothing.
    pub browser: String,
    pub seen: Time,
    /// Only a one-tab guest's account expires. Such a guest holds their name only while they are online.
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
pub struct LastPlace {
    pub map: String,
    pub position: [f64; 3],
    /// In degrees.
    pub yaw: f32,
    pub health: Option<f32>,
    /// Their own, or the one that they were visiting.
    pub party: u64,
    /// The code in their link to that party.
    #[serde(default)]
    pub party_code: String,
    /// Roughly when they were last there.
    #[serde(default)]
    pub seen: Time,
    /// Whether a script has ever saved anything of theirs.
    #[serde(default)]
    pub has_progress: bool,
    /// The key of their instance, or else its number if it was started for a match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<u64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub team: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_spectator: bool,
}

/// The own party of an account that schema 1 saved. Any other account's own party has the account's number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnParty {
    pub party: u64,
    /// The party that they were last in, if it has no data and became nobody's. They do not go back to it.
    pub abandoned: Option<u64>,
}

/// A link that invites its opener, makes them an owner, or gives them back their account.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AccessLink {
    pub is_for_owner: bool,
    pub recovery: Option<Recovery>,
    pub label: String,
    pub uses_left: u32,
    pub used: u32,
    /// When an invitation stops working, once it has been used. Its row then stays, to show who used it.
    pub ends: Option<Time>,
    pub expires: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub account: u64,
    /// Who of the staff made it. None stands for the command line.
    pub by: Option<u64>,
}

impl AccessLink {
    pub fn is_invitation(&self) -> bool {
        !self.is_for_owner && self.recovery.is_none()
    }

    pub fn works(&self, now: Time) -> bool {
        self.uses_left > 0 && self.ends.or(self.expires).is_none_or(|end| end > now)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Player,
    Moderator,
    Owner,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Moderator => "moderator",
            Self::Owner => "owner",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Staff {
    pub role: Role,
}

/// A ban or a mute. A browser or an address that it covers has a copy, which leads to the player's own row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sanction {
    pub account: u64,
    pub name: String,
    pub reason: String,
    pub until: Option<Time>,
    /// The address that is banned along with the account.
    pub address: Option<String>,
    /// The browsers whose guests it covers. Schema 1 has none, which stands for any whose row leads here.
    pub browsers: Option<Vec<String>>,
    /// The other players whom it has covered. In a browser's row, the other players whose own rows it leads to.
    pub also: Vec<u64>,
    /// Those whom the staff have freed from it.
    pub freed: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub time: Time,
    pub by: String,
    pub by_account: Option<u64>,
    pub account: u64,
    pub name: String,
    pub reason: String,
    /// What they last said that the reporter could read, oldest first.
    pub quotes: Vec<Quote>,
    /// The quotes as schema 1 saved them, without times.
    pub lines: Vec<String>,
    pub expires: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub time: Time,
    pub channel: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClosedReport {
    pub report: Report,
    pub time: Time,
    pub by: String,
    pub by_account: u64,
    pub expires: Option<Time>,
}

/// The switches of the admin page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// It rises with each change, so that a node can tell the newer of two copies.
    pub version: u64,
    pub is_closed: bool,
    pub is_chat_muted: bool,
    pub is_private_chat_off: bool,
    pub is_voice_off: bool,
    pub words: Vec<String>,
}

/// Wrong guesses at a password or a code. Each puts off the time at which all of them are forgiven.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedAttempts {
    pub until: Option<Time>,
}

/// One line of the moderation log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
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

/// `holm update` asks a running server through this row, and is answered in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateRequest {
    pub id: u64,
    pub goes_back: bool,
    pub restarts_matches: bool,
    /// The version that the command found in the folder that it was given.
    pub version: Option<String>,
    pub is_taken: bool,
    /// What was done, or why nothing was.
    pub answer: Option<Result<String, String>>,
    /// After this, nobody is waiting for it any more.
    pub expires: Time,
}

impl UpdateRequest {
    pub const KEY: &str = "update";
}

impl Row for UpdateRequest {
    const TABLE: Table = Rules::TABLE;

    fn expires(&self) -> Option<Time> {
        Some(self.expires)
    }
}
