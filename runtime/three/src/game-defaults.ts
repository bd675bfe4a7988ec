// Names that come from one game's assets. They are defaults only so that its units keep moving as they do.

/** An id that ends so is a machine, which has no clips. */
export const rigidSuffixes = ['_ram', '_cannon', '_wagon', '_wheel', '_tank', '_engine', '_shredder', '_chariot'];

/** The same for a definition's `role`. */
export const rigidRoles = ['siege', 'trader', 'naval_trader'];
