// The fastest thing that a plugin author might build instead: Node's own server around a dice
// library. It validates nothing, and answers less than Tensided does.
import { createServer } from "node:http";
import { DiceRoll } from "@dice-roller/rpg-dice-roller";

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    if (request.method !== "POST") return response.end();
    const { pool, difficulty } = JSON.parse(Buffer.concat(chunks).toString());
    const dice = pool.powers.reduce((sum, power) => sum + power.dice, pool.ability.rating);
    const { total, output } = new DiceRoll(`${dice}d10`);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ total, success: total >= difficulty, text: output }));
  });
}).listen(Number(process.argv[2]), "127.0.0.1");
