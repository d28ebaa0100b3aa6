// The cards under a sentence, for its events, and under a document, for its clusters.

const scoreOf = (item) =>
  item.score < 1 && item.verdict !== "missed"
    ? html("span", { class: "score" }, ` ${item.score.toFixed(2)}`)
    : "";

function resolved(place) {
  const main = place.clusters[0]?.place.text ?? place.text;
  return brief(place.text, 80) + (main === place.text ? "" : ` (${brief(main, 80)})`);
}

// An argument that is another event is named by that event's type too.
function filler({ place, trigger }) {
  const entity = place.items.some((item) => item.kind === "entity");
  const event = !entity && place.items.find((item) => item.kind === "trigger" && item !== trigger);
  return event ? `${event.label} “${brief(place.text, 80)}”` : resolved(place);
}

function eventCards(block) {
  const opensHere = (item) => item.kind === "trigger" && item.place.blocks[0] === block;
  const events = [...block.items].filter(opensHere).filter(isShown);
  if (!events.length || !document.getElementById("cards").checked) return [];
  const cards = events
    .sort((a, b) => a.place.start - b.place.start)
    .map((event) => {
      const rows = event.parts
        .filter(isShown)
        .flatMap((argument) => [
          standsFor(argument, html("dt", look(argument, ""), signed(argument))),
          standsFor(argument, html("dd", look(argument, ""), filler(argument), scoreOf(argument))),
        ]);
      const title = [
        html("b", {}, signed(event)),
        ` “${brief(event.place.text, 80)}”`,
        scoreOf(event),
      ];
      return standsFor(event, html("div", look(event, "card"), ...title, html("dl", {}, ...rows)));
    });
  return [html("div", { class: "cards" }, ...cards)];
}

// Mentions that read alike and stand alike share a chip.
function drawClusters(doc, onlyMistakes) {
  const clusters = doc.clusters.filter((cluster) => !onlyMistakes || cluster.parts.some(isMistake));
  const cards = clusters.map((cluster) => {
    const alike = new Map();
    for (const mention of cluster.parts)
      append(alike, signed(mention, brief(mention.place.text, 60)), mention);
    const chips = [...alike].map(([text, [mention, ...more]]) =>
      standsFor(
        mention,
        html("span", look(mention, "chip"), more.length ? `${text} (${more.length + 1})` : text),
      ),
    );
    return standsFor(
      cluster,
      html("div", look(cluster, "card"), html("b", {}, brief(cluster.place.text, 60)), ...chips),
    );
  });
  const title = cards.length ? [html("h2", {}, "Coreference")] : [];
  doc.article.querySelector("footer").replaceChildren(...title, ...cards);
}
