"use strict";
// The places that were shown, in step with the browser's Back and Forward.

const visited = {
  places: [],
  at: 0,
  load: performance.timeOrigin, // entries from before a reload have another, and lead to the first place

  start(place, onReturn) {
    this.places = [place];
    history.scrollRestoration = "manual";
    history.replaceState({ load: this.load, at: 0 }, "");
    addEventListener("popstate", ({ state }) => {
      this.at = state?.load === this.load ? state.at : 0;
      onReturn(this.places[this.at]);
    });
  },

  push(place) {
    this.places.splice(++this.at, Infinity, place);
    history.pushState({ load: this.load, at: this.at }, "");
  },

  replace(place) {
    this.places[this.at] = place;
  },
};
