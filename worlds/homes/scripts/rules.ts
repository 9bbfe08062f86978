// The numbers to play with. The tests import them too.
export const DAILY_GIFT = 25;
export const FLOWER_PRICE = 3;
export const REGROW_SECONDS = 12;
export const HOMES_PER_PAGE = 6;
export const GUEST_BOOK_LINES = 30;
export const MAX_PIECES = 100;

/** Each `kind` is one of those in world.toml. A piece sells for half its price. */
export const FURNITURE = [
  { kind: "plant", label: "Plant", price: 6, canDye: false },
  { kind: "chair", label: "Chair", price: 10, canDye: true },
  { kind: "lamp", label: "Lamp", price: 12, canDye: true },
  { kind: "rug", label: "Rug", price: 14, canDye: true },
  { kind: "table", label: "Table", price: 20, canDye: true },
  { kind: "bookshelf", label: "Bookshelf", price: 30, canDye: false },
  { kind: "sofa", label: "Sofa", price: 40, canDye: true },
  { kind: "bed", label: "Bed", price: 50, canDye: true },
  { kind: "fireplace", label: "Fireplace", price: 80, canDye: false },
  { kind: "piano", label: "Piano", price: 120, canDye: true },
] as const;

export type Ware = (typeof FURNITURE)[number];

export const COLOURS = { Red: "#e2705a", Gold: "#f2c14e", Green: "#6fb583", Blue: "#6a9be0" };
