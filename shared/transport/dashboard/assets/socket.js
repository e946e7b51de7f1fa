// The watcher's socket. It is open only while the tab can be seen.

import { busURL, key } from "./key.js";

const heartbeatEvery = 30_000;
const longestRetry = 15_000;

/**
 * Watches until the returned function is called.
 * @param {(event: BusEvent) => void} onEvent
 * @param {(connected: boolean) => void} onStatus told true once no further event can be missed
 */
export function watch(onEvent, onStatus) {
  let retry = 500;
  let timer = 0;
  let hangUp = () => {};

  function connect() {
    // A browser can send no header with a socket.
    const socket = new WebSocket(`${busURL.replace(/^http/, "ws")}${key() && `k/${key()}/`}ws/watch`);
    /** @param {string} action */
    const say = (action) => socket.send(JSON.stringify({ action }));
    let answered = false;
    const pulse = window.setInterval(() => {
      if (!answered) return reconnect(); // a dead network closes nothing
      answered = false;
      say("heartbeat");
    }, heartbeatEvery);
    hangUp = () => {
      clearInterval(pulse);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
    socket.onopen = () => say("subscribe");
    socket.onclose = reconnect;
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      answered = true;
      if (frame.event_type) onEvent(frame);
      else if (frame.status === "subscribed") {
        retry = 500;
        onStatus(true);
      }
    };
  }

  function reconnect() {
    hangUp();
    onStatus(false);
    timer = window.setTimeout(connect, retry * (0.5 + Math.random()));
    retry = Math.min(2 * retry, longestRetry);
  }

  connect();
  return () => {
    clearTimeout(timer);
    hangUp();
  };
}
