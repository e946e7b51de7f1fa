// Where the user is. It lives after the URL's #, so that it can be shared and never collides with a route of the API.

/** @returns {Place} */
export function currentPlace() {
  const [, section = "", id = "", query = ""] = location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)$/) ?? [];
  // Unlike decodeURIComponent, this forgives a link that was cut in the middle of an escape.
  const decoded = new URLSearchParams(`id=${id}`).get("id") ?? "";
  return { section, id: decoded, query: new URLSearchParams(query) };
}

/** @type {(section: string, id?: string, query?: Record<string, string>) => string} */
export function href(section, id = "", query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${section}${id && `/${encodeURIComponent(id)}`}${search && `?${search}`}`;
}

/** @param {string} link */
export function go(link) {
  location.hash = link;
}
