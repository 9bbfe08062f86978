//! Hashes and checks passwords, slowly on purpose, and off the threads that others wait for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use holm_common::Throttle;
use http::StatusCode;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::refusal::{AccountResult, Refusal};
use crate::service::Accounts;
use crate::tries::Limit;
use crate::users::User;
use crate::{recovery, tries};

const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=256;
/// The most hashes that may be queued. Only one runs at a time, since each takes 19 MiB and a core.
const MOST_WAITING: usize = 100;
/// How long to keep trying while another node is counting a guess against the same limits.
const COUNTING_PATIENCE: Duration = Duration::from_secs(5);
const COUNTING_PAUSE: Duration = Duration::from_millis(10);

pub struct Passwords {
    /// Limits all the costly work that one address asks of this node. The limit is high enough for a school class.
    by_address: Mutex<Throttle>,
    queue: Semaphore,
    turn: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        Self {
            by_address: Throttle::new(1.0, 200.0).into(),
            queue: Semaphore::new(MOST_WAITING),
            turn: Semaphore::new(1).into(),
        }
    }
}

impl Passwords {
    pub async fn hash(&self, address: &str, password: &str) -> AccountResult<String> {
        if !PASSWORD_CHARS.contains(&password.chars().count()) {
            return Err(Refusal::new("A password has 8 to 256 characters."));
        }
        self.take_turn(address)?;
        let hash = self.work(password, |password| Argon2::default().hash_password(password).map(|it| it.to_string()));
        hash.await?.map_err(|error| Refusal::new(format!("That password cannot be used: {error}.")))
    }

    /// Checks a password. With no `hash`, the check takes as long and has the same limits, so nobody learns who has a password.
    pub async fn is_right(
        &self,
        accounts: &Accounts,
        (address, account): (&str, &str),
        password: &str,
        hash: Option<String>,
    ) -> AccountResult<bool> {
        let limits = Limit::for_password(address, account);
        self.take_turn(address)?;
        count_tries(accounts, &limits, 1).await?;
        let check = move |password: &[u8]| match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
            Some(hash) => Argon2::default().verify_password(password, &hash).is_ok(),
            None => std::hint::black_box(Argon2::default().hash_password(password)).is_ok_and(|_| false),
        };
        let is_right = self.work(password, check).await;
        if matches!(is_right, Ok(false)) {
            tracing::info!(address, "wrong password");
        } else {
            count_tries(accounts, &limits, -1).await.ok();
        }
        is_right
    }

    /// Returns the account that a recovery code opens.
    pub async fn try_code(&self, accounts: &Accounts, address: &str, code: String) -> AccountResult<User> {
        let limits = Limit::for_code(address);
        self.take_turn(address)?;
        count_tries(accounts, &limits, 1).await?;
        let found = accounts.ask(move |task| recovery::try_code(task, &code)).await?;
        let why = "That code is wrong, has been used or has expired. The staff can give you another.";
        let (user, _) = found.ok_or(Refusal::forbidden(why))?;
        count_tries(accounts, &limits, -1).await.ok();
        Ok(user)
    }

    /// Applies the address's rate limit. Call it for any player's request that is a lot of work.
    pub fn take_turn(&self, address: &str) -> AccountResult<()> {
        let refusal = Refusal(StatusCode::TOO_MANY_REQUESTS, "Too many tries. Wait a minute.".into());
        self.by_address.lock().take(address, Instant::now()).then_some(()).ok_or(refusal)
    }

    async fn work<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> AccountResult<T> {
        let _place = self.queue.try_acquire().map_err(|_| Refusal::busy())?;
        let turn = Arc::clone(&self.turn).acquire_owned().await.map_err(|_| Refusal::busy())?;
        // Devices differ in how they compose accents.
        let password: String = password.nfkc().collect();
        // The permit moves into the task, because the work goes on even if the client disconnects.
        tokio::task::spawn_blocking(move || (work(password.as_bytes()), turn).0).await.map_err(|_| Refusal::busy())
    }
}

async fn count_tries(accounts: &Accounts, limits: &[Limit], count: i64) -> AccountResult<()> {
    let began = Instant::now();
    while began.elapsed() < COUNTING_PATIENCE {
        let limits = limits.to_vec();
        if accounts.ask(move |task| tries::count(task, &limits, count)).await? {
            return Ok(());
        }
        tokio::time::sleep(COUNTING_PAUSE).await;
    }
    Err(Refusal::busy())
}
