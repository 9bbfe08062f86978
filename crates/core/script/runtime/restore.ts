/** This runs before the world's own scripts, in an instance that can save entities. */
import { restoreAll } from "./saved-entities";

restoreAll();
