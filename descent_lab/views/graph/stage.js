export { ContourView as default } from "../../page/scripts/drawing/contour.js";
