// The key lives in the tab's own storage. One that came in the URL is taken out of it at once.

const [, root = "/", keyInURL] = location.pathname.match(/^(.*?\/)(?:k\/([^/]+)\/)?$/) ?? [];

/** The bus's URL, with a slash at its end. */
export const busURL = location.origin + root;

const item = `factbus key ${root}`;

if (keyInURL) {
  sessionStorage.setItem(item, keyInURL);
  history.replaceState(null, "", busURL + location.hash);
}

/** The key, safe for a header or a path, or "". */
export const key = () => encodeURIComponent(sessionStorage.getItem(item) ?? "");

/** @param {string} text a key, a bus's URL with a key in it, or "" to sign out */
export function useKey(text) {
  sessionStorage.setItem(item, text.match(/\/k\/([^/]+)/)?.[1] ?? text);
  location.reload();
}
