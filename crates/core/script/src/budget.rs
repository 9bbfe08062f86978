//! What one handler may use. It is counted in steps and bytes, so it runs out at the same point on every machine.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::ptr::null_mut;
use std::rc::Rc;

use rquickjs::allocator::{Allocator, RustAllocator};
use rustc_hash::FxHashMap;

/// QuickJS asks whether to stop after this many calls and jumps.
const STEPS_PER_POLL: u64 = 10_000;
const MOST_LIVE_BYTES: usize = 128 << 20;
/// Allocating costs a step for this many bytes, which catches a loop of long built-in calls between two polls.
const BYTES_PER_STEP: usize = 128;
/// Once the budget is spent, this much is still allowed, so that the error can say where it happened.
const RESERVE_BYTES: usize = 2 << 20;
const SMALL_BYTES: usize = 16 << 10;
/// QuickJS takes small values from pages of about this size, and frees a page as soon as it is empty. A loop whose one
/// temporary value happens to need a page of its own would pay for that page in every turn, by the mere luck of the heap's
/// layout. So the last few pages that were freed can be had again for nothing.
const PAGE_BYTES: RangeInclusive<usize> = 3584..=4096;
const MOST_FREE_PAGES: u8 = 8;
/// A handler gets this many more steps for each item of the saved lists and tables that it uses, which is enough to sort
/// them. Its time grows in proportion.
const STEPS_PER_ITEM: u64 = 200;
const MOST_EXTRA_STEPS: u64 = 18_000_000;
const LEAST_COUNTED_ITEMS: usize = 32;
/// Every limit in seconds is this many times longer in a debug build, which is slower, so that no test depends on the machine.
pub(crate) const BUILD_SLOWNESS: f64 = if cfg!(debug_assertions) { 10.0 } else { 1.0 };

#[derive(Clone, Copy)]
pub struct Limits {
    pub steps: u64,
    /// A clock in seconds and a time limit, which stop long built-in calls that allocate nothing.
    pub watchdog: Option<(fn() -> f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Time,
    Memory,
}

pub(crate) struct Budget {
    limits: Cell<Limits>,
    steps: Cell<u64>,
    /// How many of those steps were used before this call, by the same handler.
    carried_steps: Cell<u64>,
    extra_steps: Cell<u64>,
    /// For how many items extra steps have been given, by the identity of their list or table.
    counted_items: RefCell<FxHashMap<u64, usize>>,
    first_polled: Cell<Option<f64>>,
    live_bytes: Cell<usize>,
    most_live_bytes: Cell<usize>,
    reserve_bytes: Cell<usize>,
    free_pages: Cell<u8>,
    pub(crate) excess: Cell<Option<Excess>>,
    pub(crate) was_interrupted: Cell<bool>,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Rc<Self> {
        let (steps, first_polled, live_bytes, reserve_bytes, excess, was_interrupted) = Default::default();
        let most_live_bytes = MOST_LIVE_BYTES.into();
        Rc::new(Self {
            limits: limits.into(),
            steps,
            carried_steps: Cell::new(0),
            extra_steps: Cell::new(0),
            counted_items: RefCell::default(),
            first_polled,
            live_bytes,
            most_live_bytes,
            reserve_bytes,
            free_pages: Cell::new(0),
            excess,
            was_interrupted,
        })
    }

    pub(crate) fn renew(&self, limits: Limits) {
        self.limits.set(limits);
        self.steps.set(0);
        self.carried_steps.set(0);
        if self.extra_steps.replace(0) > 0 {
            self.counted_items.take();
        }
        self.first_polled.set(None);
        self.excess.set(None);
        self.was_interrupted.set(false);
        self.reserve_bytes.set(RESERVE_BYTES);
        self.most_live_bytes.set(MOST_LIVE_BYTES);
    }

    /// Lets the runtime clean up after a script that has filled the memory, until the next renewal.
    pub(crate) fn make_room(&self) {
        self.most_live_bytes.set(MOST_LIVE_BYTES + 4 * RESERVE_BYTES);
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub(crate) fn fresh_steps(&self) -> u64 {
        self.steps.get() - self.carried_steps.get()
    }

    /// Charges a continuation with its handler's steps if nothing else ran between, so an endless loop of `await` ends.
    pub(crate) fn carry(&self, steps: u64) {
        self.carried_steps.update(|carried| carried + steps);
        self.spend(steps);
    }

    /// Allows for work on all the items of a saved list or table.
    pub(crate) fn allow_for(&self, identity: u64, items: usize) {
        if items >= LEAST_COUNTED_ITEMS {
            let counted = &mut *self.counted_items.borrow_mut();
            let earlier = counted.entry(identity).or_default();
            let more = items.saturating_sub(*earlier);
            *earlier += more;
            self.extra_steps.update(|extra| (extra + more as u64 * STEPS_PER_ITEM).min(MOST_EXTRA_STEPS));
        }
    }

    /// Uses up steps. Returns whether the handler is still within its budget.
    pub(crate) fn spend(&self, steps: u64) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > self.limits.get().steps.saturating_add(self.extra_steps.get()) {
            self.exceed(Excess::Time);
        }
        self.excess.get().is_none()
    }

    /// Returns whether the script must stop.
    pub(crate) fn poll(&self) -> bool {
        self.look_at_the_clock();
        !self.spend(STEPS_PER_POLL)
    }

    fn look_at_the_clock(&self) {
        if let Some((clock, most_seconds)) = self.limits.get().watchdog {
            let now = clock();
            let extra = self.extra_steps.get() as f64 / self.limits.get().steps as f64;
            let most_seconds = most_seconds * (1.0 + extra);
            self.first_polled.set(self.first_polled.get().or(Some(now)));
            if self.first_polled.get().is_some_and(|first| now - first > most_seconds) {
                self.exceed(Excess::Time);
            }
        }
    }

    /// Returns whether the script holds so much memory that handlers can no longer work.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.live_bytes.get() > MOST_LIVE_BYTES / 10 * 9
    }

    fn exceed(&self, excess: Excess) {
        self.excess.set(self.excess.get().or(Some(excess)));
    }

    fn note_freed(&self, size: usize) {
        self.live_bytes.update(|live| live - size);
        if PAGE_BYTES.contains(&size) {
            self.free_pages.update(|pages| MOST_FREE_PAGES.min(pages + 1));
        }
    }

    /// Whether a block may grow from `before` to `size` bytes.
    fn allows(&self, before: usize, size: usize) -> bool {
        let (growth, was_spent) = (size.saturating_sub(before), self.excess.get().is_some());
        if growth > 0 && self.live_bytes.get().saturating_add(growth) > self.most_live_bytes.get() {
            self.exceed(Excess::Memory);
        }
        if growth > SMALL_BYTES {
            self.look_at_the_clock();
        }
        let is_free = before == 0 && PAGE_BYTES.contains(&size) && self.free_pages.get() > 0;
        self.free_pages.update(|pages| pages - u8::from(is_free));
        if self.spend(if is_free { 0 } else { (growth / BYTES_PER_STEP) as u64 }) || growth == 0 {
            return true;
        }
        let left = self.reserve_bytes.get().checked_sub(growth).filter(|_| was_spent && size <= SMALL_BYTES);
        left.map(|left| self.reserve_bytes.set(left)).is_some()
    }
}

pub(crate) struct Metered(pub(crate) Rc<Budget>);

#[expect(unsafe_code, reason = "QuickJS's own limit can neither count bytes as steps nor keep a reserve")]
// SAFETY: every block comes from `RustAllocator` and goes back to it. This only counts, or refuses with null.
unsafe impl Allocator for Metered {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        // SAFETY: reallocating null allocates.
        unsafe { self.realloc(null_mut(), size) }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let block = self.alloc(count.saturating_mul(size));
        if !block.is_null() {
            // SAFETY: the block has at least this many bytes, and the product did not saturate, or it would be null.
            unsafe { block.write_bytes(0, count * size) };
        }
        block
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller got the block from this allocator.
        unsafe {
            self.0.note_freed(Self::usable_size(block));
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: the block is null or from this allocator, and only blocks that are not null are measured.
        unsafe {
            let before = if block.is_null() { 0 } else { Self::usable_size(block) };
            if !self.0.allows(before, size) {
                return null_mut();
            }
            let moved = if block.is_null() { RustAllocator.alloc(size) } else { RustAllocator.realloc(block, size) };
            if !moved.is_null() {
                self.0.live_bytes.update(|live| live - before + Self::usable_size(moved));
            }
            moved
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller got the block from this allocator.
        unsafe { RustAllocator::usable_size(block) }
    }
}
