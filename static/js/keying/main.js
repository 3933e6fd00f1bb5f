// The keying screen: type, Enter, next.

import { connect } from "./controls.js";
import { Desk } from "./desk.js";
import { root } from "./page.js";
import { Practice } from "./practice.js";
import { Screen } from "./screen.js";

const desk = root.dataset.practice ? new Practice() : new Desk();
const screen = new Screen(desk);
connect(desk, screen);
desk.start(screen);
