"use strict";

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (root, selector) => Array.from(root.querySelectorAll(selector));

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {(line: HTMLElement) => HTMLElement} */
const paneOf = (line) => /** @type {HTMLElement} */ (line.closest(".code"));

/** @type {(line: HTMLElement) => string[]} */
const groupsOf = (line) => line.dataset.groups?.split(" ") ?? [];

/**
 * Scrolls a line's pane, and not the page, until the line shows with its first note.
 * @param {HTMLElement} line
 * @param {boolean} mayJump Puts it near the middle, if it is out of view.
 */
function reveal(line, mayJump) {
  // In a long text, chunks that are far from the view have only a guessed height.
  const chunk = line.parentElement;
  for (const near of [chunk?.previousElementSibling, chunk, chunk?.nextElementSibling]) near?.classList.add("seen");
  const pane = paneOf(line);
  const [box, view] = [line.getBoundingClientRect(), pane.getBoundingClientRect()];
  const note = line.nextElementSibling?.closest(".note") ?? line;
  const bottom = Math.min(note.getBoundingClientRect().bottom, box.top + view.height);
  if (box.top >= view.top && bottom <= view.bottom) return;
  if (mayJump) pane.scrollTop += box.top - view.top - (view.height - (bottom - box.top)) / 3;
  else pane.scrollTop += box.top < view.top ? box.top - view.top : Math.ceil(bottom - view.bottom);
}

/** One stage: its panes, and the lines that are lit in them. */
class Sheet {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.panes = all(root, ".code");
    this.lines = this.panes.map((pane) => all(pane, ".line"));
    this.status = all(root, ".status")[0];
    this.hint = this.status.textContent;
    /** @type {Map<string, HTMLElement[]>} */
    this.groups = new Map();
    for (const line of this.lines.flat()) {
      for (const group of groupsOf(line)) {
        if (!this.groups.has(group)) this.groups.set(group, []);
        this.groups.get(group)?.push(line);
      }
    }
    /** @type {HTMLElement[]} */
    this.lit = [];
    /** @type {HTMLElement | null} The line that stays lit when the pointer leaves. */
    this.held = null;
    /** @type {HTMLElement | null} */
    this.pointedAt = null;
    this.listen();
  }

  listen() {
    for (const pane of this.panes) {
      // Unlike `pointerover`, this is not sent when the keyboard scrolls lines under a resting pointer.
      pane.addEventListener("pointermove", (event) => this.point(around(event.target, ".line")));
      pane.addEventListener("pointerleave", () => this.point(null));
      pane.addEventListener("click", (event) => {
        const line = around(event.target, ".line");
        this.hold(line === this.held ? null : line);
      });
      pane.addEventListener("keydown", (event) => {
        if (!hasModifier(event) && this.move(pane, event.key)) event.preventDefault();
      });
    }
  }

  /** @param {HTMLElement | null} line */
  point(line) {
    if (line === this.pointedAt) return;
    this.pointedAt = line;
    this.light(line ?? this.held, !this.held);
  }

  /**
   * @param {HTMLElement | null} line
   * @param {boolean} scrolls Brings its counterparts into view.
   */
  light(line, scrolls) {
    for (const old of this.lit) old.classList.remove("lit");
    this.lit = line ? [...new Set([line, ...groupsOf(line).flatMap((it) => this.groups.get(it) ?? [])])] : [];
    for (const lit of this.lit) lit.classList.add("lit");
    this.status.textContent = line ? this.describe(line) : this.hint;
    if (!line || !scrolls) return;
    for (const pane of this.panes.filter((it) => it !== paneOf(line))) {
      const counterpart = this.counterpart(line, pane);
      if (counterpart) reveal(counterpart, true);
    }
  }

  /** @type {(pane: HTMLElement) => HTMLElement[]} */
  litIn = (pane) => this.lit.filter((line) => paneOf(line) === pane);

  /**
   * Of the lit lines in a pane, the one with the same source position, or else the first.
   * @param {HTMLElement} line
   * @param {HTMLElement} pane
   * @returns {HTMLElement | undefined}
   */
  counterpart(line, pane) {
    const lit = this.litIn(pane);
    const origin = line.dataset.origin ?? this.litIn(this.panes[this.panes.length - 1])[0]?.dataset.origin;
    return lit.find((it) => origin && it.dataset.origin === origin) ?? lit[0];
  }

  /**
   * Such as `IR 12–14 · GLSL 30 · from OpStore at word 312`.
   * @param {HTMLElement} line
   * @returns {string}
   */
  describe(line) {
    const names = ["Source", "IR", "GLSL"].slice(-this.panes.length);
    const parts = this.panes.map((pane, index) => {
      const numbers = this.litIn(pane).map((it) => Number(it.dataset.number));
      return numbers.length > 0 ? `${names[index]} ${runs(numbers)}` : "";
    });
    const origin = line.dataset.origin ?? this.lit.filter((it) => it.dataset.origin).pop()?.dataset.origin;
    return [...parts, origin && `from ${origin}`].filter(Boolean).join(" · ");
  }

  /**
   * @param {HTMLElement | null} line
   * @param {boolean} [mayJump]
   */
  hold(line, mayJump = false) {
    this.held?.removeAttribute("aria-selected");
    for (const pane of this.panes) pane.removeAttribute("aria-activedescendant");
    [this.held, this.pointedAt] = [line, null];
    this.light(line, true);
    if (!line) return;
    line.setAttribute("aria-selected", "true");
    paneOf(line).setAttribute("aria-activedescendant", line.id);
    paneOf(line).focus({ preventScroll: true });
    reveal(line, mayJump);
  }

  /**
   * Holds a line that may be anywhere on the page.
   * @param {HTMLElement} line
   */
  goTo(line) {
    showSheet(this);
    this.hold(line, true);
    paneOf(line).closest(".frame")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * The line that the keys start from in a pane: the held one's counterpart, or the first in view.
   * @param {HTMLElement} pane
   * @returns {HTMLElement}
   */
  start(pane) {
    this.light(this.held, false);
    const top = pane.getBoundingClientRect().top;
    /** @type {(element: HTMLElement) => boolean} */
    const isInView = (element) => element.getBoundingClientRect().bottom > top + 4;
    const chunk = all(pane, ".chunk").find(isInView) ?? pane;
    return (this.held && this.counterpart(this.held, pane)) ?? all(chunk, ".line").find(isInView) ?? all(pane, ".line")[0];
  }

  /**
   * @param {HTMLElement} pane
   * @param {string} key
   * @returns {boolean} Whether the key moves.
   */
  move(pane, key) {
    const column = this.panes.indexOf(pane);
    const across = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 }[key];
    if (across) {
      const next = this.panes[column + across];
      if (next) this.hold(this.start(next), true);
      return true;
    }
    const lines = this.lines[column];
    const page = Math.max(1, Math.floor(pane.clientHeight / parseFloat(getComputedStyle(pane).lineHeight)) - 1);
    const steps = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    const step = /** @type {Record<string, number | undefined>} */ (steps)[key];
    if (!step) return false;
    const held = this.held ? lines.indexOf(this.held) : -1;
    const wanted = held < 0 && Math.abs(step) === 1 ? lines.indexOf(this.start(pane)) : Math.max(held, 0) + step;
    this.hold(lines[Math.min(Math.max(wanted, 0), lines.length - 1)]);
    return true;
  }
}

/**
 * `[3, 4, 5, 9]` as `3–5, 9`.
 * @param {number[]} numbers
 * @returns {string}
 */
function runs(numbers) {
  /** @type {[number, number][]} */
  const found = [];
  for (const number of numbers.sort((left, right) => left - right)) {
    const last = found[found.length - 1];
    if (last && number <= last[1] + 1) last[1] = number;
    else found.push([number, number]);
  }
  const texts = found.slice(0, 4).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  return texts.join(", ") + (found.length > 4 ? ", …" : "");
}

/** @type {(event: KeyboardEvent) => boolean} */
const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

const sheets = all(document, ".sheet").map((root) => new Sheet(root));
const tabs = all(document, "nav button");
let shown = sheets[0];

/** @param {Sheet} sheet */
function showSheet(sheet) {
  shown = sheet;
  sheets.forEach((it, index) => {
    it.root.hidden = it !== sheet;
    tabs[index]?.setAttribute("aria-pressed", String(it === sheet));
  });
}

/** @type {(element: Element | null) => Sheet | undefined} */
const sheetOf = (element) => sheets.find((sheet) => sheet.root.contains(element));

/**
 * Goes to the next line with a diagnostic, in any stage, or to the one before.
 * @param {boolean} isBackwards
 */
function goToDiagnostic(isBackwards) {
  const lines = isBackwards ? all(document, ".flagged").reverse() : all(document, ".flagged");
  const beyond = isBackwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const line = lines.find((it) => (shown.held ?? shown.root).compareDocumentPosition(it) & beyond) ?? lines[0];
  if (line) sheetOf(line)?.goTo(line);
}

/**
 * @param {string} hash
 * @returns {boolean} Whether it names a line.
 */
function follow(hash) {
  const element = document.getElementById(hash.slice(1));
  const [sheet, line] = [sheetOf(element), around(element, ".line")];
  if (sheet) showSheet(sheet);
  if (line) sheet?.goTo(line);
  return line !== null;
}

const themeButton = all(document, "#theme")[0];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {() => string} */
const otherTheme = () => {
  const chosen = document.documentElement.dataset.theme;
  return (chosen ? chosen === "dark" : prefersDark.matches) ? "light" : "dark";
};

/** @type {() => void} */
const labelThemeButton = () => {
  themeButton.textContent = otherTheme() === "dark" ? "Dark" : "Light";
};

themeButton.addEventListener("click", () => {
  document.documentElement.dataset.theme = otherTheme();
  labelThemeButton();
});
prefersDark.addEventListener("change", labelThemeButton);
tabs.forEach((tab, index) => tab.addEventListener("click", () => showSheet(sheets[index])));
document.addEventListener("click", (event) => {
  const hash = around(event.target, "a")?.getAttribute("href");
  if (hash && follow(hash)) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (hasModifier(event)) return;
  const sheet = sheets[Number(event.key) - 1];
  if (event.key === "n" || event.key === "p") goToDiagnostic(event.key === "p");
  else if (event.key === "Escape") shown.hold(null);
  else if (sheet) {
    showSheet(sheet);
    sheet.panes[sheet.panes.length - 1].focus({ preventScroll: true });
  }
});

/** The browser's own jump puts a line at the very top, and scrolls the header away. */
function followAddress() {
  if (!follow(location.hash) || !shown.held) return;
  scrollTo(0, 0);
  paneOf(shown.held).scrollTop = 0;
  shown.goTo(shown.held);
}

addEventListener("hashchange", followAddress);
addEventListener("load", followAddress);

showSheet(shown);
labelThemeButton();
