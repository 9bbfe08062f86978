//! The step to schema 2, in which everyone has a party of their own for good.
//!
//! Schema 1 kept only the party that each player was last in. Numbers of accounts and of parties came from one counter,
//! though, and a player's first party was made just after their account. No document is changed or removed.

use std::collections::{BTreeMap, BTreeSet};

use crate::queue::Changes;
use crate::{Batch, OwnParty};

/// A node took up to two numbers for leases between an account's and that of its first party.
const MOST_GAP: u64 = 3;

pub(crate) struct Parties {
    pub(crate) accounts: BTreeSet<u64>,
    /// By account: the party that they were last in.
    pub(crate) last: BTreeMap<u64, u64>,
    /// The parties that have saved data.
    pub(crate) with_data: BTreeSet<u64>,
}

impl Parties {
    /// The rows that say whose each party is.
    pub(crate) fn founders(&self) -> Changes {
        let (mut batch, own) = (Batch::default(), self.assign());
        let owned: BTreeSet<u64> = own.values().copied().collect();
        for account in &self.accounts {
            let abandoned = self.last.get(account).copied().filter(|last| !owned.contains(last));
            if abandoned.is_some() || own.contains_key(account) {
                batch.put(account, &OwnParty { party: own.get(account).copied().unwrap_or(*account), abandoned });
            }
        }
        batch.into_changes()
    }

    fn assign(&self) -> BTreeMap<u64, u64> {
        let mut members: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
        for (account, party) in &self.last {
            members.entry(*party).or_default().push(*account);
        }
        let first_party = |account: u64| {
            let mut numbers = (account + 1..=account + MOST_GAP).take_while(|number| !self.accounts.contains(number));
            numbers.find(|number| members.contains_key(number) || self.with_data.contains(number))
        };
        // Whoever is last in a party that has data keeps it, so nobody loses what they can see today.
        let mut own = BTreeMap::new();
        for (party, members) in members.iter().filter(|(party, _)| self.with_data.contains(party)) {
            let founder = members.iter().find(|member| first_party(**member) == Some(*party));
            own.insert(*founder.unwrap_or(&members[0]), *party);
        }
        // The rest get their first party back, unless it is now somebody else's.
        let mut taken: BTreeSet<u64> = own.values().copied().collect();
        for account in &self.accounts {
            if let Some(party) = first_party(*account).filter(|_| !own.contains_key(account))
                && taken.insert(party)
            {
                own.insert(*account, party);
            }
        }
        // Friends whose party has no data yet stay together.
        for (party, members) in members.iter().filter(|(party, members)| !taken.contains(party) && members.len() > 1) {
            if let Some(founder) = members.iter().find(|member| !own.contains_key(member)) {
                own.insert(*founder, *party);
            }
        }
        own
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Plays the rules of schema 1 at random.
    #[test]
    fn no_party_has_two_founders_and_all_data_that_could_be_reached_still_can() {
        for seed in 0..500 {
            let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
            let mut old = Parties { accounts: BTreeSet::new(), last: BTreeMap::new(), with_data: BTreeSet::new() };
            let (mut counter, mut first) = (0, BTreeMap::new());
            for _ in 0..40 {
                let accounts: Vec<u64> = old.accounts.iter().copied().collect();
                let [one, other] = [(); 2].map(|()| accounts.get(random.random_range(0..=accounts.len())).copied());
                counter += 1;
                match (one, other, random.random_range(0..3)) {
                    (Some(one), _, 0) => _ = old.with_data.insert(old.last[&one]),
                    (Some(one), Some(other), 1) => _ = old.last.insert(one, old.last[&other]),
                    (Some(one), ..) => _ = old.last.insert(one, counter),
                    (None, ..) => {
                        let account = counter;
                        counter += random.random_range(1..=MOST_GAP);
                        old.accounts.insert(account);
                        old.last.insert(account, counter);
                        first.insert(account, counter);
                    }
                }
            }
            let own = old.assign();
            let owned: BTreeSet<_> = own.values().collect();
            assert_eq!(owned.len(), own.len(), "seed {seed}");
            for (account, last) in &old.last {
                assert!(!old.with_data.contains(last) || owned.contains(last), "seed {seed}");
                let has_other_data = own.get(account).is_some_and(|party| old.with_data.contains(party));
                let party = first[account];
                assert!(!old.with_data.contains(&party) || owned.contains(&party) || has_other_data, "seed {seed}");
            }
        }
    }
}
