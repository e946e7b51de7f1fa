import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, startBus } from "./stage.js";

const browser = await launch();
after(() => browser.close());

/** @typedef {import("playwright-core").Page} Tab */

/**
 * A test with a new bus and a new tab. It also fails if a script throws, the security policy blocks something, or the tab asks another host.
 * @param {string} name
 * @param {(bus: Awaited<ReturnType<typeof startBus>>, tab: Tab, open: (place: string, url?: string) => Promise<void>) => Promise<void>} play
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function scene(name, play, options) {
  test(name, async (t) => {
    const [bus, tab] = await Promise.all([startBus(), browser.newPage({ locale: "en-US", ...options })]);
    t.after(() => tab.close().then(bus.stop));
    /** @type {string[]} */
    const faults = [];
    tab.setDefaultTimeout(60_000);
    tab.on("pageerror", (error) => faults.push(String(error.stack)));
    tab.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    tab.on("request", (request) => new URL(request.url()).host === new URL(bus.url).host || faults.push(request.url()));
    await play(bus, tab, async (place, url = bus.url) => {
      await tab.goto(`${url}/#/${place}`);
      await tab.getByRole("button", { name: /^(Live|实时)$/ }).waitFor();
    });
    assert.deepEqual(faults, []);
  });
}

/** Waits for text within a named part of the page. @type {(tab: Tab, region: string, text: string) => Promise<void>} */
export const sees = (tab, region, text) => tab.getByRole("region", { name: region, exact: true }).getByText(text).first().waitFor();

/** Presses a button, and then its twin in the dialog that it opens. @type {(tab: Tab, name: string) => Promise<void>} */
export async function confirm(tab, name) {
  await tab.getByRole("button", { name }).click();
  await tab.getByRole("dialog").getByRole("button", { name }).click();
}

/** Moves to a page as a link would, without loading the dashboard anew. @type {(tab: Tab, place: string) => Promise<void>} */
export async function visit(tab, place) {
  await tab.evaluate((hash) => location.assign(hash), `#/${place}`);
  await tab.locator(`main[data-key="${place.includes("/") ? place : `${place}/`}"] h1`).waitFor();
}
