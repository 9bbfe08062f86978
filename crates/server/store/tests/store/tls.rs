//! TLS to PostgreSQL, against real servers.

use std::fs;
use std::process::Command;

use holm_store::*;
use holm_testbed::Postgres;
use rcgen::{
    BasicConstraints, CertificateParams, CertificateRevocationListParams, CertifiedIssuer, DnType, IsCa, KeyIdMethod,
    KeyPair, RevokedCertParams, SigningKey, date_time_ymd,
};
use tempfile::TempDir;
use x509_cert::der::{Decode, Encode, asn1::BitString};

use crate::leases::join;

const PASSWORD: &str = "hunter2?sslmode=verify-full&sslmode=verify-ca";
const SERIAL: u64 = 7;

/// Each user but `holm`, whom the testbed needs, can log in in only some ways.
const RULES: &str = "
    local all all trust
    host all holm 127.0.0.1/32 trust
    host all either 127.0.0.1/32 scram-sha-256
    hostssl all encrypted 127.0.0.1/32 scram-sha-256
    hostnossl all plain 127.0.0.1/32 scram-sha-256
    hostssl all certified 127.0.0.1/32 cert
";

/// The server notes what `pg_stat_ssl` says of the connection that counts a start.
const OBSERVER: &str = "
    CREATE TABLE holm.seen (ssl boolean);
    CREATE FUNCTION observe() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        DELETE FROM holm.seen;
        INSERT INTO holm.seen SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid();
        RETURN NULL;
    END $$;
    CREATE TRIGGER observe AFTER UPDATE ON holm.cluster EXECUTE FUNCTION observe()";

/// A certificate and its key, both as PEM.
struct Identity {
    certificate: String,
    key: String,
}

struct Authority(CertifiedIssuer<'static, KeyPair>);

fn named(common_name: &str, alternative_names: &[&str]) -> CertificateParams {
    let mut fields = CertificateParams::new(Vec::from_iter(alternative_names.iter().map(|it| it.to_string()))).unwrap();
    fields.distinguished_name.push(DnType::CommonName, common_name);
    fields.serial_number = Some(SERIAL.into());
    fields
}

impl Authority {
    fn new(mut fields: CertificateParams) -> Self {
        fields.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(fields, KeyPair::generate().unwrap()).unwrap())
    }

    fn own_identity(&self) -> Identity {
        Identity { certificate: self.0.pem(), key: self.0.key().serialize_pem() }
    }

    fn issue(&self, fields: CertificateParams) -> Identity {
        let key = KeyPair::generate().unwrap();
        Identity { certificate: fields.signed_by(&key, &self.0).unwrap().pem(), key: key.serialize_pem() }
    }

    /// Issues what `openssl x509 -req` does when it is given no extensions.
    fn issue_version_1(&self, common_name: &str) -> Identity {
        let key = KeyPair::generate().unwrap();
        let modern = named(common_name, &[]).signed_by(&key, &self.0).unwrap();
        let mut old = x509_cert::Certificate::from_der(modern.der()).unwrap();
        old.tbs_certificate.version = x509_cert::Version::V1;
        old.tbs_certificate.extensions = None;
        let signature = self.0.key().sign(&old.tbs_certificate.to_der().unwrap()).unwrap();
        old.signature = BitString::from_bytes(&signature).unwrap();
        let certificate = pem::encode(&pem::Pem::new("CERTIFICATE", old.to_der().unwrap()));
        Identity { certificate, key: key.serialize_pem() }
    }

    fn revoke(&self, serial: u64) -> String {
        let then = date_time_ymd(2020, 1, 1);
        let revoked = RevokedCertParams {
            serial_number: serial.into(),
            revocation_time: then,
            reason_code: None,
            invalidity_date: None,
        };
        let list = CertificateRevocationListParams {
            this_update: then,
            next_update: date_time_ymd(4000, 1, 1),
            crl_number: 1.into(),
            issuing_distribution_point: None,
            revoked_certs: vec![revoked],
            key_identifier_method: KeyIdMethod::Sha256,
        };
        list.signed_by(&self.0).unwrap().pem().unwrap()
    }
}

/// A server with a certificate, and a client's home folder, in which `ca.pem` is its authority and `other.pem` is not.
struct Site {
    server: Postgres,
    authority: Authority,
    home: TempDir,
}

#[derive(Debug)]
enum Outcome {
    Encrypted,
    Plain,
    /// The error holds these words.
    Refused(&'static str),
}
use Outcome::{Encrypted, Plain, Refused};

const UNTRUSTED: Outcome = Refused("not from a trusted authority");
const WRONG_NAME: Outcome = Refused("not valid for name");

impl Site {
    fn new(settings: &str) -> Option<Self> {
        Self::with(settings, |authority| authority.issue(named("common.test", &["db.test"])))
    }

    fn with(settings: &str, identity: impl FnOnce(&Authority) -> Identity) -> Option<Self> {
        let authority = Authority::new(named("authority.test", &[]));
        let (Identity { certificate, key }, root) = (identity(&authority), authority.0.pem());
        let files = [("server.crt", &*certificate), ("server.key", &key), ("ca.pem", &root), ("pg_hba.conf", RULES)];
        let server = Postgres::configured(&format!("ssl = on\nssl_ca_file = 'ca.pem'\n{settings}"), &files)?;
        join(&server, "a").unwrap();
        let users = ["either", "encrypted", "plain", "certified"]
            .map(|user| format!("CREATE USER {user} SUPERUSER PASSWORD '{PASSWORD}';"));
        assert!(server.execute(&(users.concat() + OBSERVER)));
        let site = Self { server, authority, home: tempfile::tempdir().unwrap() };
        site.write("ca.pem", &root);
        site.write("other.pem", &Authority::new(named("other.test", &[])).0.pem());
        Some(site)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        #[cfg(unix)]
        self.set_mode(name, 0o600);
    }

    #[cfg(unix)]
    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.home.path().join(name), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }

    /// Connects as `user@host?parameters`. The host is only a name for the certificate, and is never looked up.
    #[track_caller]
    fn check(&self, login: &str, variables: &[(&str, &str)], expected: Outcome) {
        let (user, rest) = login.split_once('@').unwrap();
        let (host, query) = rest.split_once('?').unwrap_or((rest, ""));
        let port = self.server.port();
        let url = format!("postgres://{user}:{PASSWORD}@{host}:{port}/postgres?hostaddr=127.0.0.1&{query}");
        self.check_url(&url, variables, expected);
    }

    /// Connects from a new process, since the environment and the home folder are part of the input.
    #[track_caller]
    fn check_url(&self, url: &str, variables: &[(&str, &str)], expected: Outcome) {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "tls::each_mode_encrypts_and_verifies_as_in_libpq", "--nocapture"]);
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("PG") || name.starts_with("SSL_CERT_")) {
                child.env_remove(name);
            }
        }
        child.current_dir(self.home.path()).env("HOME", self.home.path()).env("APPDATA", self.home.path());
        child.env("SSL_CERT_FILE", "other.pem").envs(variables.iter().copied()).env("HOLM_TEST_URL", url);
        assert!(self.server.execute("DELETE FROM holm.seen"));
        let output = child.output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        let seen = self.server.query("TABLE holm.seen").unwrap();
        let is_right = match expected {
            Encrypted => seen == "t",
            Plain => seen == "f",
            Refused(words) => seen.is_empty() && error.contains(words) && !error.contains("hunter2"),
        };
        assert!(is_right, "{url} with {variables:?}: expected {expected:?}, but ssl is `{seen}` and: {error}");
    }
}

fn usual_file(name: &str) -> String {
    format!("{}/{name}", if cfg!(windows) { "postgresql" } else { ".postgresql" })
}

#[test]
fn each_mode_encrypts_and_verifies_as_in_libpq() {
    // This is the process that `Site::check_url` starts.
    if let Ok(url) = std::env::var("HOLM_TEST_URL") {
        let visit = |address| Store::visit_postgres(&address).map_err(|error| error.to_string());
        if let Err(error) = url.parse().and_then(visit) {
            eprintln!("{error}");
        }
        return;
    }
    let Some(site) = Site::new("") else { return };
    site.write("a b&c@d.pem", &site.authority.0.pem());
    for (login, expected) in [
        ("either@db.test", Encrypted),
        ("either@db.test?sslmode=disable", Plain),
        ("either@db.test?sslmode=allow", Plain),
        ("either@db.test?sslmode=prefer&sslrootcert=other.pem", Encrypted),
        ("encrypted@db.test?sslmode=allow", Encrypted),
        ("encrypted@db.test?sslmode=disable", Refused("no encryption")),
        ("plain@db.test", Plain),
        ("plain@db.test?sslmode=require", Refused("pg_hba.conf")),
        ("either@wrong.test?sslmode=require", Encrypted),
        ("either@wrong.test?sslmode=require&sslrootcert=ca.pem", Encrypted),
        ("either@db.test?sslmode=require&sslrootcert=other.pem", UNTRUSTED),
        ("either@wrong.test?sslmode=verify-ca&sslrootcert=ca.pem", Encrypted),
        ("either@wrong.test?sslmode=verify-ca&sslrootcert=other.pem", UNTRUSTED),
        ("either@db.test?sslmode=verify-full&sslrootcert=ca.pem", Encrypted),
        ("either@db.test?sslmode=verify-full&sslrootcert=a%20b%26c@d.pem", Encrypted),
        ("either@db.test?sslmode=verify-full&sslrootcert=other.pem", UNTRUSTED),
        ("either@wrong.test?sslmode=verify-full&sslrootcert=ca.pem", WRONG_NAME),
        ("either@common.test?sslmode=verify-full&sslrootcert=ca.pem", WRONG_NAME),
        ("either@127.0.0.1?sslmode=verify-full&sslrootcert=ca.pem", WRONG_NAME),
        ("either@db.test?channel_binding=require", Encrypted),
        ("either@db.test?channel_binding=require&sslmode=verify-full&sslrootcert=ca.pem", Encrypted),
        ("plain@db.test?channel_binding=require", Refused("channel binding")),
        ("either@db.test?password=hunter2", Refused("password authentication failed")),
    ] {
        site.check(login, &[], expected);
    }
    let port = site.server.port();
    site.check_url(&format!("postgres://holm@127.0.0.1/postgres?port={port}"), &[], Encrypted);
    let options = "user=holm&sslmode=verify-ca&sslrootcert=a%20b%26c@d.pem";
    site.check_url(&format!("postgres://127.0.0.1:{port}/postgres?{options}"), &[], Encrypted);
}

#[test]
fn authorities_come_from_the_url_the_environment_the_home_folder_or_the_system() {
    let Some(site) = Site::new("") else { return };
    let system = [("SSL_CERT_FILE", "ca.pem")];
    for query in ["sslrootcert=system", "sslmode=verify-full", "sslmode=verify-ca"] {
        site.check(&format!("either@db.test?{query}"), &system, Encrypted);
        site.check(&format!("either@wrong.test?{query}"), &system, WRONG_NAME);
        site.check(&format!("either@db.test?{query}"), &[], UNTRUSTED);
    }
    site.check("either@db.test?sslmode=verify-full&sslrootcert=other.pem", &system, UNTRUSTED);

    let variables = [("PGSSLMODE", "verify-full"), ("PGSSLROOTCERT", "ca.pem")];
    site.check("either@db.test", &variables, Encrypted);
    site.check("either@wrong.test", &variables, WRONG_NAME);
    site.check("either@db.test?sslmode=disable", &variables, Plain);
    site.check("either@db.test?sslrootcert=other.pem", &variables, UNTRUSTED);
    site.check("plain@db.test", &[("PGCHANNELBINDING", "require")], Refused("channel binding"));

    site.write(&usual_file("root.crt"), &Authority::new(named("third.test", &[])).0.pem());
    site.check("either@db.test?sslmode=require", &[], UNTRUSTED);
    site.check("either@db.test?sslrootcert=system", &system, Encrypted);
    site.write(&usual_file("root.crt"), &site.authority.0.pem());
    site.check("either@db.test?sslmode=verify-full", &[], Encrypted);

    site.write(&usual_file("root.crl"), &site.authority.revoke(SERIAL));
    site.write("others.crl", &site.authority.revoke(SERIAL + 1));
    site.check("either@wrong.test?sslmode=verify-ca", &[], Refused("has been revoked"));
    site.check("either@db.test?sslmode=verify-full&sslcrl=others.crl", &[], Encrypted);
}

#[test]
fn bad_settings_are_named_without_the_password() {
    let Some(site) = Site::new("") else { return };
    site.write("empty.pem", "");
    site.write("junk.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
    for (query, words) in [
        ("sslmode=verify", "sslmode (or PGSSLMODE) must be"),
        ("sslmode=require?password=hunter2", "sslmode (or PGSSLMODE) must be"),
        ("sslmode=require&sslrootcert=system", "needs sslmode=verify-full"),
        ("sslmode=require&sslrootcert=missing.pem", "cannot read `missing.pem`"),
        ("sslrootcert=missing.pem", "cannot read `missing.pem`"),
        ("sslmode=verify-full&sslrootcert=empty.pem", "holds no root certificate"),
        ("sslmode=verify-full&sslrootcert=junk.pem", "root certificate file `junk.pem`"),
        ("sslmode=verify-ca&sslrootcert=ca.pem&sslcrl=missing.crl", "cannot read `missing.crl`"),
        ("sslcert=missing.crt", "cannot read `missing.crt`"),
        ("sslcert=ca.pem", "needs its key"),
        ("sslkey=client.key", "needs sslcert"),
        ("sslnegotiation=direct", "needs sslmode=require"),
        ("sslpassword=hunter2", "unknown option `sslpassword`"),
        ("port=1,2", "one value for each host"),
    ] {
        site.check(&format!("either@db.test?{query}"), &[], Refused(words));
    }
    site.check("either@db.test", &[("PGSSLMODE", "on")], Refused("PGSSLMODE"));
}

#[test]
fn an_address_shows_every_host_and_no_password() {
    for (url, shown) in [
        ("postgres://u:hunter2@a,b:1,[::1]:2/world", "a:5432,b:1,[::1]:2/world"),
        ("postgresql://u:hunter2/x?sslmode=y@a/world", "a:5432/world"),
        ("postgres://u@ignored/world?host=a,b&port=1", "a:1,b:1/world"),
        ("postgres:///world?host=a&host=b&port=1&port=2&password=hunter2@x", "a:1,b:2/world"),
    ] {
        assert_eq!(url.parse::<Address>().unwrap().to_string(), shown);
    }
    for url in ["postgres://u:x@hunter2@a/world", "postgres://u:x@hunter2/y@a/world", "postgres://u:hunter2@/world"] {
        let error = url.parse::<Address>().err().unwrap();
        assert!(error.contains("write it like") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_client_certificate_logs_in() {
    let Some(site) = Site::new("") else { return };
    let modern = site.authority.issue(named("certified", &[]));
    let old = site.authority.issue_version_1("certified");
    site.write("client.crt", &modern.certificate);
    site.write("client.key", &modern.key);
    site.write("old.key", &old.key);
    site.check("certified@db.test?sslmode=require", &[], Refused("requires a valid client certificate"));
    site.check("certified@db.test?sslcert=client.crt&sslkey=client.key", &[], Encrypted);
    site.check("certified@db.test", &[("PGSSLCERT", "client.crt"), ("PGSSLKEY", "client.key")], Encrypted);
    site.check("certified@db.test?sslcert=client.crt&sslkey=old.key", &[], Refused("is not the key of"));
    #[cfg(unix)]
    {
        site.set_mode("client.key", 0o644);
        site.check("certified@db.test?sslcert=client.crt&sslkey=client.key", &[], Refused("others have access"));
    }
    site.write(&usual_file("postgresql.crt"), &old.certificate);
    site.write(&usual_file("postgresql.key"), &old.key);
    site.check("certified@db.test", &[], Encrypted);
}

#[test]
fn a_self_signed_certificate_is_its_own_authority_and_its_common_name_counts() {
    let Some(site) = Site::with("", Authority::own_identity) else { return };
    site.check("either@authority.test?sslmode=verify-full&sslrootcert=ca.pem", &[], Encrypted);
    site.check("either@db.test?sslmode=verify-full&sslrootcert=ca.pem", &[], WRONG_NAME);
    site.check("either@authority.test?sslmode=verify-ca&sslrootcert=other.pem", &[], UNTRUSTED);
}

#[test]
fn an_expired_certificate_encrypts_but_does_not_verify() {
    let mut fields = named("db.test", &[]);
    fields.not_after = date_time_ymd(2020, 1, 1);
    let self_signed = Authority::new(fields.clone());
    for is_self_signed in [false, true] {
        let identity =
            |ca: &Authority| if is_self_signed { self_signed.own_identity() } else { ca.issue(fields.clone()) };
        let Some(site) = Site::with("", identity) else { return };
        site.write("both.pem", &(site.authority.0.pem() + &self_signed.0.pem()));
        site.check("either@db.test?sslmode=require", &[], Encrypted);
        site.check("either@db.test?sslmode=verify-ca&sslrootcert=both.pem", &[], Refused("has expired"));
    }
}

#[test]
fn a_version_1_certificate_encrypts_with_either_version_of_tls() {
    for (version, with_minimum) in [("TLSv1.2", Refused("TLS failed")), ("TLSv1.3", Encrypted)] {
        let settings = format!("ssl_max_protocol_version = '{version}'");
        let Some(site) = Site::with(&settings, |authority| authority.issue_version_1("db.test")) else { return };
        site.check("either@db.test?channel_binding=require", &[], Encrypted);
        site.check("either@db.test?sslmode=require&ssl_min_protocol_version=TLSv1.3", &[], with_minimum);
        site.check("either@db.test?sslmode=verify-ca&sslrootcert=ca.pem", &[], Refused("X.509 version 1"));
    }
}

#[test]
fn only_the_weak_modes_go_on_when_tls_is_off_or_its_handshake_fails() {
    // rustls has no cipher with CBC.
    let no_shared_cipher = "ssl_max_protocol_version = 'TLSv1.2'\nssl_ciphers = 'ECDHE-ECDSA-AES128-SHA'";
    for (settings, words) in [("ssl = off", "does not support TLS"), (no_shared_cipher, "TLS failed")] {
        let Some(site) = Site::new(settings) else { return };
        site.check("either@db.test", &[], Plain);
        for mode in ["require", "verify-ca", "verify-full"] {
            site.check(&format!("either@db.test?sslmode={mode}"), &[], Refused(words));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_unix_socket_ignores_tls_settings() {
    let Some(site) = Site::new("unix_socket_directories = '.'") else { return };
    let (folder, port) = (site.server.data_folder().display().to_string(), site.server.port());
    let (encoded, tls) = (folder.replace('/', "%2F"), "sslmode=verify-full&sslrootcert=missing.pem");
    site.check_url(&format!("postgres://holm@{encoded}:{port}/postgres?{tls}"), &[], Plain);
    site.check_url(&format!("postgres://holm@/postgres?host={folder}&port={port}&{tls}"), &[], Plain);
}
