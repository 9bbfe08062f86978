//! Finding the primary among several PostgreSQL servers, against real ones.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_store::*;
use holm_testbed::Postgres;

fn address(ports: &[u16]) -> Address {
    let hosts: Vec<_> = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect();
    format!("postgres://holm@{}/postgres", hosts.join(",")).parse().unwrap()
}

fn node(ports: &[u16]) -> Arc<Store> {
    Arc::new(Store::join(&address(ports), &NodeInfo { has_broker: true, ..NodeInfo::default() }).unwrap())
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "the condition never held");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn catch_up(standby: &Postgres, primary: &Postgres) {
    let position = primary.query("SELECT pg_current_wal_flush_lsn()").unwrap();
    wait_until(|| standby.query(&format!("SELECT pg_last_wal_replay_lsn() >= '{position}'")).unwrap() == "t");
}

fn set_read_only(server: &Postgres, value: &str) {
    assert!(server.execute(&format!("ALTER SYSTEM SET default_transaction_read_only = {value}")));
    assert!(server.execute("SELECT pg_reload_conf()"));
    wait_until(|| server.query("SHOW default_transaction_read_only").unwrap() == value);
}

/// Uses each of a node's four connections, the one that writes before the one that reads.
fn work(node: &Arc<Store>, account: u64) {
    node.put("x", &Name { account });
    node.commit().unwrap();
    assert_eq!(node.get("x", 0).unwrap(), Some(Name { account }));
    node.node_lease().unwrap().renew(0, false).unwrap();
    assert_eq!(LeaseSet::new(node).claim([account.to_string()]).unwrap(), None);
}

#[test]
fn a_node_follows_a_promoted_standby_though_the_old_primary_is_back_as_a_standby() {
    let Some(old) = Postgres::new() else { return };
    let new = old.standby();
    let node = node(&[old.port(), new.port()]);
    work(&node, 1);
    catch_up(&new, &old);
    old.stop();
    new.promote();
    old.follow(&new);
    work(&node, 2);
    assert_eq!(old.query("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'holm'").unwrap(), "0");
}

#[test]
fn every_session_leaves_a_server_that_turns_read_only() {
    let Some(old) = Postgres::new() else { return };
    let new = old.standby();
    let [writer, reader] = [(); 2].map(|()| node(&[new.port(), old.port()]));
    work(&reader, 1);
    work(&writer, 2);
    catch_up(&new, &old);
    set_read_only(&old, "on");
    new.promote();
    work(&writer, 3);
    // This node has had no write refused, and the old server would still answer it.
    assert_eq!(reader.get("x", 0).unwrap(), Some(Name { account: 3 }));
}

#[test]
fn a_node_moves_as_a_whole_when_one_session_finds_another_primary() {
    let Some(old) = Postgres::new() else { return };
    let new = old.standby();
    let node = node(&[old.port(), new.port()]);
    work(&node, 1);
    catch_up(&new, &old);
    new.promote();
    // Only new connections find the old server read-only, and only the writer needs one.
    assert!(old.execute(
        "ALTER DATABASE postgres SET default_transaction_read_only = on; COMMIT;
        SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE query LIKE 'SELECT holm.save%'"
    ));
    work(&node, 2);
    assert!(new.query("SELECT value FROM holm.saved WHERE kind = 'names'").unwrap().contains('2'));
}

#[test]
fn writes_wait_while_the_only_server_is_read_only() {
    let Some(server) = Postgres::new() else { return };
    let node = node(&[server.port()]);
    set_read_only(&server, "on");
    node.put("x", &Name { account: 1 });
    let error = node.commit().unwrap_err();
    assert!(matches!(error, Error::Unreachable(..)) && error.to_string().contains("read-only"), "{error}");
    set_read_only(&server, "off");
    wait_until(|| node.commit().is_ok());
    assert_eq!(node.get("x", 0).unwrap(), Some(Name { account: 1 }));
}

#[test]
fn hosts_that_hang_do_not_hide_the_primary() {
    let Some(server) = Postgres::new() else { return };
    let silent = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [first, second] = silent.each_ref().map(|listener| listener.local_addr().unwrap().port());
    work(&node(&[first, server.port()]), 1);
    // This has the shortest patience of any session.
    assert!(url_of_a_node(&address(&[first, second, server.port()])).unwrap().is_some());

    set_read_only(&server, "on");
    let error = url_of_a_node(&address(&[first, server.port()])).unwrap_err().to_string();
    for cause in [format!("{first}: no answer in 2 s"), format!("{}: the server is read-only", server.port())] {
        assert!(error.contains(&cause), "{error}");
    }
}

#[test]
fn a_standby_serves_a_backup_and_nothing_else() {
    let Some(primary) = Postgres::new() else { return };
    work(&node(&[primary.port()]), 1);
    let (standby, folder) = (primary.standby(), tempfile::tempdir().unwrap());
    let address = address(&[standby.port()]);
    backup_postgres(&address, &folder.path().join(DATABASE)).unwrap();
    assert_eq!(Store::open(folder.path()).unwrap().get("x", 0).unwrap(), Some(Name { account: 1 }));
    for refused in [Store::visit_postgres(&address), Store::join(&address, &NodeInfo::default())] {
        assert!(refused.err().unwrap().to_string().contains("the server is read-only"));
    }
}
