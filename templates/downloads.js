// The record is in the page already, so its link is made here and costs no second copy.
(() => {
  "use strict";
  const line = document.getElementById("save-record");
  const text = document.getElementById("rocreport-record").textContent;
  line.firstChild.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  line.hidden = false;
})();
