/** The source has no such genre, so these titles are model-labelled: a language model picked them from its list. */
export const ANIMATED = new Set(
  `9|A Bug's Life|Akira|Aladdin|Anastasia|Antz|Astro Boy|Atlantis: The Lost Empire|Beauty and the Beast
Barnyard: The Original Party Animals|Bambi|Bee Movie|Bolt|Cars|Chicken Little|Chicken Run|Coraline
Cloudy with a Chance of Meatballs|Curious George|Despicable Me|Dinosaur|Disney's A Christmas Carol|Fantasia
Fantasia 2000 (IMAX)|Fantasia 2000 (Theatrical Release)|Finding Nemo|Flushed Away|Gake no ue no Ponyo|Happy Feet
Hercules|Home on the Range|Hoodwinked|Horton Hears a Who|How to Train Your Dragon|Ice Age|Ice Age: The Meltdown
Ice Age: Dawn of the Dinosaurs|Jimmy Neutron: Boy Genius|Kung Fu Panda|Lilo & Stitch|Madagascar
Madagascar: Escape 2 Africa|Monster House|Monsters vs. Aliens|Monsters, Inc.|Mulan|Open Season|Osmosis Jones
Over the Hedge|Peter Pan: Return to Neverland|Planet 51|Pocahontas|Pokemon 2000|Pokemon 3: The Movie
Pooh's Heffalump Movie|Ratatouille|Robots|Rugrats Go Wild|Rugrats in Paris|Shark Tale|Shrek|Shrek 2
Shrek Forever After|Shrek the Third|Sinbad: Legend of the Seven Seas|Snow White and the Seven Dwarfs|Space Chimps
Spirit: Stallion of the Cimarron|Spirited Away|SpongeBob SquarePants|Star Wars: The Clone Wars|Surf's Up|Tarzan
The Ant Bully|The Corpse Bride|The Emperor's New Groove|The Fantastic Mr. Fox|The Hunchback of Notre Dame
The Incredibles|The Iron Giant|The Jungle Book 2|The Lion King|The Polar Express|The Prince of Egypt
The Princess and the Frog|The Road to El Dorado|The Rugrats Movie|The Simpsons Movie|The Tale of Despereaux
The Tigger Movie|The Wild|The Wild Thornberrys|Titan A.E.|TMNT|Toy Story|Toy Story 2|Toy Story 3|Treasure Planet
Up|Valiant|WALL-E|Wallace & Gromit: The Curse of the Were-Rabbit`.split(/[|\n]/),
);
