// Scripts and tests can both import a file like this one.
export const GEMS_FOR_A_CROWN = 5;
