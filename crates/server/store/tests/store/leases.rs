use std::sync::Arc;

use holm_store::*;
use holm_testbed::Postgres;

pub(crate) fn join(server: &Postgres, name: &str) -> Result<Store, Error> {
    Store::join(
        &server.url().parse().unwrap(),
        &NodeInfo { name: name.into(), has_broker: true, ..NodeInfo::default() },
    )
}

fn nodes<const COUNT: usize>() -> Option<(Postgres, [Arc<Store>; COUNT])> {
    let server = Postgres::new()?;
    let nodes = std::array::from_fn(|index| Arc::new(join(&server, &index.to_string()).unwrap()));
    Some((server, nodes))
}

fn claim(store: &Arc<Store>, keys: &[&str]) -> Result<LeaseSet, NodeId> {
    let mut lease_set = LeaseSet::new(store);
    lease_set.claim(keys.iter().map(|key| key.to_string())).unwrap().map_or(Ok(lease_set), Err)
}

#[test]
fn a_lease_is_free_only_once_what_was_written_under_it_is_saved() {
    let Some((_server, [a, b])) = nodes() else { return };
    let (first, holder) = (claim(&a, &["x", "y"]).unwrap(), a.node_lease().unwrap().node);
    assert_eq!([claim(&b, &["w", "y"]).err(), claim(&a, &["x"]).err()], [Some(holder); 2]);
    assert!(claim(&a, &["w"]).is_ok(), "a claim that fails takes nothing");
    let turn = first.turn();
    a.put("x", &Name { account: 7 });
    drop(first);
    assert_eq!(claim(&b, &["x"]).err(), Some(holder));
    a.commit().unwrap();
    assert!(claim(&b, &["x"]).unwrap().turn() > turn);
    assert_eq!(b.get("x", 0).unwrap(), Some(Name { account: 7 }));
}

#[test]
fn of_rivals_for_a_claim_or_a_handover_exactly_one_wins() {
    let Some((_server, nodes)) = nodes::<4>() else { return };
    let race = |run: &(dyn Fn(&Arc<Store>) -> Option<LeaseSet> + Sync)| {
        let mut winners: Vec<_> = std::thread::scope(|scope| {
            nodes
                .each_ref()
                .map(|node| scope.spawn(|| run(node)))
                .into_iter()
                .filter_map(|it| it.join().unwrap())
                .collect()
        });
        assert_eq!(winners.len(), 1);
        winners.remove(0)
    };
    for round in 0..25 {
        let first = race(&|node| claim(node, &[&format!("a{round}"), &format!("b{round}")]).ok());
        let second = race(&|node| {
            Some(LeaseSet::new(node)).and_then(|mut it| it.take_over(first.mark()).unwrap().then_some(it))
        });
        assert_eq!(first.keys(), second.keys());
        drop(first);
        for node in &nodes {
            node.commit().unwrap();
        }
        assert!(nodes.iter().all(|node| claim(node, &[&format!("a{round}")]).is_err()));
    }
}

#[test]
fn a_node_that_missed_its_lease_cannot_write_claim_or_renew() {
    let Some((_server, [paused, other])) = nodes() else { return };
    let (_lease_set, gone) = (claim(&paused, &["x"]).unwrap(), paused.node_lease().unwrap().node);
    paused.put("x", &Name { account: 1 });
    while !other.node_lease().unwrap().renew(0, false).unwrap().is_gone(gone) {
        std::thread::sleep(RENEW_EVERY / 2);
    }
    let _successor = claim(&other, &["x"]).unwrap();
    other.put("x", &Name { account: 2 });
    other.commit().unwrap();
    assert!(matches!(paused.commit(), Err(Error::Deposed)) && paused.saved() == 0);
    assert!(matches!(LeaseSet::new(&paused).claim(["y".into()]), Err(Error::Deposed)));
    assert!(matches!(paused.node_lease().unwrap().renew(0, false), Err(Error::Deposed)));
    assert_eq!(other.get("x", 0).unwrap(), Some(Name { account: 2 }));
}

#[test]
fn a_commit_that_arrives_again_or_after_a_later_one_changes_nothing() {
    let Some((server, [node])) = nodes() else { return };
    for account in [1, 2] {
        node.put("x", &Name { account });
    }
    node.commit().unwrap();
    let late = |serial| format!("SELECT holm.save(1, {serial}, '{{names}}', '{{x}}', '{{NULL}}', '{{NULL}}', '{{}}')");
    for serial in [1, 2] {
        assert!(server.execute(&late(serial)) && node.get::<Name>("x", 0).unwrap().is_some());
    }
    assert!(server.execute(&late(3)) && node.get::<Name>("x", 0).unwrap().is_none());
}

#[test]
fn a_newer_or_an_empty_database_is_refused_and_no_error_has_the_password() {
    let Some(server) = Postgres::new() else { return };
    let address: Address = server.url().replace("holm@", "holm:hunter2@").parse().unwrap();
    let refusal = || Store::visit_postgres(&address).err().unwrap().to_string();
    let empty = refusal();
    join(&server, "a").unwrap();
    assert!(server.execute("UPDATE holm.cluster SET version = 1000"));
    assert!(matches!(join(&server, "b"), Err(Error::Newer(_))));
    let newer = refusal();
    server.stop();
    for (error, words) in [(empty, "no saved data"), (newer, "a newer version"), (refusal(), "cannot reach PostgreSQL")]
    {
        assert!(error.contains(words) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_commit_whose_answer_is_lost_does_not_undo_what_another_node_saves_next() {
    let database = SimulatedDatabase::new().unwrap();
    let [a, b] = [(); 2].map(|()| Arc::new(database.join().unwrap()));
    let (lease_set, id) = (claim(&a, &["x"]).unwrap(), a.node_lease().unwrap().node);
    a.put("x", &Name { account: 1 });
    drop(lease_set);
    database.set_reach(id, Reach::AnswersLost);
    assert!(a.commit().is_err());
    database.set_reach(id, Reach::Good);

    let lease_set = claim(&b, &["x"]).unwrap();
    b.put("x", &Name { account: 2 });
    drop(lease_set);
    b.commit().unwrap();
    assert_eq!(claim(&a, &["x"]).err(), Some(id), "it would read its own older write");
    a.commit().unwrap();
    assert!(claim(&a, &["x"]).is_ok());
    assert_eq!(a.get("x", 0).unwrap(), Some(Name { account: 2 }));
}
