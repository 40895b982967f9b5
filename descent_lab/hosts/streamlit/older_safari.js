// Streamlit's own script uses two features as it starts, and without either the page stays blank.

// Safari has Iterator.prototype.toArray from 18.4.
Object.getPrototypeOf(Object.getPrototypeOf([].values())).toArray ??= function () {
  return [...this];
};

// It has the regular expressions' v flag from 17. Those that Streamlit runs here mean the same with u.
if (!("unicodeSets" in RegExp.prototype)) {
  const withOlderFlag = (original, [pattern, flags]) => new original(pattern, flags?.replace("v", "u"));
  window.RegExp = new Proxy(RegExp, {
    construct: withOlderFlag,
    apply: (original, _this, values) => withOlderFlag(original, values),
  });
}
