//! A map's players, packed together so that a tick walks through memory in order.

use crate::Handle;
use crate::player::Player;

#[derive(Default)]
pub(crate) struct Players {
    list: Vec<Player>,
    /// Indices into the list, by the slot of the avatar.
    by_slot: Vec<u32>,
}

impl Players {
    pub(crate) fn all(&self) -> &[Player] {
        &self.list
    }

    pub(crate) fn all_mut(&mut self) -> &mut [Player] {
        &mut self.list
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Player> {
        self.index_of(handle).map(|index| &self.list[index])
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Player> {
        self.index_of(handle).map(|index| &mut self.list[index])
    }

    pub(crate) fn add(&mut self, player: Player) {
        let slot = player.handle.slot as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), 0);
        self.by_slot[slot] = self.list.len() as u32;
        self.list.push(player);
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let Some(index) = self.index_of(handle) else { return };
        self.list.swap_remove(index);
        if let Some(moved) = self.list.get(index) {
            self.by_slot[moved.handle.slot as usize] = index as u32;
        }
    }

    fn index_of(&self, handle: Handle) -> Option<usize> {
        let index = *self.by_slot.get(handle.slot as usize)? as usize;
        (self.list.get(index)?.handle == handle).then_some(index)
    }
}
