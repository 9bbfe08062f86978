//! Counts all that `economy.ts` has saved. It reads only what is committed, so it sees what a crash would leave.

use std::collections::{BTreeMap, BTreeSet};

use holm_data::Query;
use holm_server::query_store;
use holm_store::{Account, Store};
use holm_world::World;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::actor::Actor;
use crate::judge::demand;
use crate::world::MAPS;

const ROWS: usize = 400;

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PlayerData {
    pub(crate) gold: i64,
    pub(crate) is_inside: bool,
    pub(crate) prizes: Vec<u64>,
    earned: Vec<u64>,
    bought: Vec<u64>,
    bag: BTreeMap<String, Item>,
}

#[derive(Debug, Deserialize)]
struct Item {
    count: usize,
    tags: Vec<String>,
}

/// Each scope has some of these.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Figures {
    total: i64,
    made: i64,
    stock: i64,
    till: i64,
    board: Vec<Figures>,
    score: i64,
    coins: i64,
    pot: i64,
    gold: i64,
    data: Option<Box<Figures>>,
    account: String,
}

pub(crate) struct Ledger {
    /// By name.
    pub(crate) players: BTreeMap<String, PlayerData>,
    /// The coins of each player's own party.
    pub(crate) purses: BTreeMap<String, i64>,
}

impl Ledger {
    pub(crate) fn check(store: &Store, world: &World, actors: &[Actor]) -> Result<Self, String> {
        fn ask<T: DeserializeOwned + Default>(store: &Store, world: &World, query: Query) -> T {
            serde_json::from_value::<Option<T>>(query_store(store, world, &query).unwrap()).unwrap().unwrap_or_default()
        }
        let get = |key: String| ask::<Figures>(store, world, Query::Get { key });
        let list = Query::List { collection: "vaults".into(), prefix: String::new(), after: None, limit: 100 };
        let top = Query::Top { board: "earners/all".into(), is_lowest_first: false, limit: 100 };
        let [vaults, scores] = [list, top].map(|query| ask::<Vec<Figures>>(store, world, query));
        let shop = get("world".into());
        let mut gold = shop.till + vaults.iter().filter_map(|vault| Some(vault.data.as_ref()?.gold)).sum::<i64>();
        let (mut ledger, mut earned, mut bought) = (Self { players: BTreeMap::new(), purses: BTreeMap::new() }, 0, 0);

        for (account, Account { name, .. }) in store.list::<Account>(1000, 0).unwrap() {
            let own: PlayerData = ask(store, world, Query::Get { key: format!("player {account}") });
            let purse = get(format!("party {account}")).coins;
            gold += own.gold + purse;
            (earned, bought) = (earned + own.earned.len() as i64, bought + own.bought.len() as i64);
            demand!(own.gold >= 0 && purse >= 0, "{name} has spent gold twice");
            demand!(own.bag.values().all(|it| it.count == it.tags.len()), "{name} has lost a write: {:?}", own.bag);
            demand!(own.prizes.iter().all(|number| number % 2 == 0), "{name} has the prize of a failed handler");
            let score = scores.iter().find(|line| line.account == account).map_or(0, |line| line.score);
            let submitted = own.earned.iter().filter(|number| *number % 4 == 0).count() as i64;
            demand!(score == submitted, "{name} has a score of {score} for {submitted} submitted");
            ledger.purses.insert(name.clone(), purse);
            ledger.players.insert(name, own);
        }
        for Actor { name, claimed, shown, .. } in actors {
            let nothing = PlayerData::default();
            let own = ledger.players.get(name).unwrap_or(&nothing);
            let kept: BTreeSet<u64> = [&own.earned, &own.bought, &own.prizes].into_iter().flatten().copied().collect();
            demand!(shown.is_subset(&kept), "{name} has lost progress: was shown {shown:?}, and has {kept:?}");
            let count = own.earned.len() + own.bought.len() + own.prizes.len();
            demand!(kept.len() == count && kept.last() <= Some(claimed), "{name} has doubled progress: {own:?}");
        }
        demand!(MAPS.iter().all(|map| get(format!("map {map}")).pot == 0), "half of a stopped handler is saved");
        demand!(
            gold == earned && earned == shop.total,
            "there is {gold} gold, for {earned} earned and {} counted",
            shop.total
        );
        demand!(
            bought == shop.till && shop.stock >= 0 && shop.stock + bought == shop.made,
            "{bought} goods were delivered, for {} payments and {} made",
            shop.till,
            shop.made
        );
        let sum: i64 = shop.board.iter().map(|row| row.score).sum();
        demand!(
            [0, ROWS].contains(&shop.board.len()) && sum == 0,
            "the board has {} rows, with {sum}",
            shop.board.len()
        );
        Ok(ledger)
    }
}
