//! What `/admin` reads of the saved data. `web/src/admin/api.ts` has the shapes.

use holm_store::{Deed, Pass, Report, Row, Sanction, Staff};
use serde_json::{Value, json};

use super::{Office, Verdict};
use crate::directory::{Listed, PersonId};
use crate::lock;

const MOST_ROWS: usize = 500;
const MOST_PLAYERS: usize = 200;

impl Office<'_> {
    /// With a `filter`, the players are those here who match it, and whoever has just that name.
    pub(crate) fn records(&self, filter: &str) -> Verdict<Value> {
        let (total, mut players) = lock(&self.shared.directory).search(filter, MOST_PLAYERS);
        let named = if filter.trim().is_empty() { None } else { self.holder_named(filter)? };
        let staff = self.shared.store.list::<Staff>(MOST_ROWS, self.time)?.into_iter().filter(|_| filter.is_empty());
        for id in staff.filter_map(|(key, _)| key.parse().ok().map(PersonId)).chain(named.map(|holder| holder.id)) {
            if let Some(holder) = self.holder(id)?.filter(|_| players.iter().all(|listed| listed.id != id)) {
                players.push(Listed { id, name: holder.account.name, map: None, role: self.role(id)? });
            }
        }
        Ok(json!({
            "time": self.time,
            "total": total,
            "players": players,
            "reports": self.keyed::<Report>(|_, _| true)?,
            "sanctions": self.keyed::<Sanction>(|key, _| key.starts_with("ban") || key.starts_with("mute"))?,
            "invitations": self.keyed::<Pass>(|_, pass| !pass.is_for_owner)?,
            "deeds": self.keyed::<Deed>(|_, _| true)?,
        }))
    }

    fn keyed<R: Row>(&self, is_wanted: impl Fn(&str, &R) -> bool) -> Verdict<Vec<(String, R)>> {
        Ok(self.shared.store.list(MOST_ROWS, self.time)?.into_iter().filter(|(key, row)| is_wanted(key, row)).collect())
    }
}
