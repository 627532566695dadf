/** What the simulated shop sells, and how its goods relate. Every brand is made up. */

export interface Kind {
  name: string;
  /** A typical price. */
  price: number;
  about: string;
  /** One product is made of each. */
  styles: string[];
  /** Kinds that often go into the same order. */
  with?: string[];
  /** Kinds that its buyers come back for. */
  next?: string[];
  /** For goods that run out: about how many days one lasts. */
  lasts?: number;
  /** The month in which it sells best, from 1 to 12, and for about how many months on either side. */
  season?: [peak: number, width: number];
  /** Each of its products comes in these variants. */
  sizes?: string[];
}

export interface Department {
  name: string;
  /** How its skus start. */
  code: string;
  /** How many customers care about it, against the other departments. */
  share: number;
  brands: string[];
  kinds: Kind[];
}

type Habits = Omit<Kind, 'name' | 'price' | 'about' | 'styles'>;

const kind = (name: string, price: number, about: string, styles: string, habits: Habits = {}): Kind => ({
  name,
  price,
  about,
  styles: styles.split(', '),
  ...habits,
});

const SPRING: Habits = { season: [4.3, 1.4] };
const SUMMER: Habits = { season: [6.9, 1.5] };
const WINTER: Habits = { season: [12.6, 1.7] };
const CHRISTMAS: Habits = { season: [12.1, 0.6] };

// prettier-ignore
export const DEPARTMENTS: Department[] = [
  { name: 'Coffee', code: 'COF', share: 16, brands: ['Marlow & Finch', 'Brewick', 'Tamper Lane'], kinds: [
    kind('Coffee Beans', 13, 'Whole beans, roasted in small batches', 'Ethiopian, Colombian, Sumatran, House Blend, Dark Roast, Decaf, Kenyan', { lasts: 45, sizes: ['250 g', '1 kg'] }),
    kind('Coffee Dripper', 24, 'Brews one or two cups of pour-over coffee', 'Ceramic, Glass, Copper, Enamel', { with: ['Paper Filters', 'Coffee Beans'], next: ['Gooseneck Kettle', 'Coffee Grinder'] }),
    kind('Paper Filters', 6, 'A hundred filters for pour-over coffee', 'Unbleached, White, Bamboo', { lasts: 90, with: ['Coffee Beans'] }),
    kind('Coffee Grinder', 58, 'Burrs grind beans evenly, from espresso to French press', 'Hand, Electric, Travel, Walnut', { with: ['Coffee Beans'], next: ['Coffee Scale'] }),
    kind('Gooseneck Kettle', 49, 'A narrow spout for a slow, steady pour over coffee', 'Matte Black, Steel, Copper', { next: ['Coffee Scale'] }),
    kind('Coffee Scale', 32, 'Weighs beans and times the brew', 'Pocket, Slim, Rechargeable'),
    kind('French Press', 34, 'Brews four cups of full-bodied coffee', 'Glass, Insulated, Stoneware', { with: ['Coffee Beans', 'Coffee Mug'], next: ['Coffee Grinder'] }),
    kind('Coffee Mug', 14, 'Holds a large coffee, and goes in the dishwasher', 'Speckled, Indigo, Enamel, Stoneware, Travel'),
    kind('Cold Brew Jar', 27, 'Steeps iced coffee overnight in the fridge', 'Glass, Tall', { ...SUMMER, with: ['Coffee Beans'] }),
  ] },
  { name: 'Tea', code: 'TEA', share: 11, brands: ['Leafwright', 'Quiet Heron', 'Osmund'], kinds: [
    kind('Loose Tea', 9, 'Whole leaves in a resealable pouch', 'Earl Grey, Breakfast, Jasmine, Sencha, Oolong, Chamomile, Peppermint, Rooibos', { lasts: 60 }),
    kind('Teapot', 36, 'Brews four cups of loose tea, and pours without a drip', 'Cast Iron, Glass, Porcelain, Stoneware', { with: ['Tea Cups', 'Loose Tea', 'Tea Strainer'], next: ['Tea Caddy'] }),
    kind('Tea Cups', 22, 'A set of four small cups for tea', 'Cast Iron, Glass, Porcelain, Stoneware'),
    kind('Tea Strainer', 8, 'A fine mesh that keeps leaves out of the cup', 'Steel, Brass, Bamboo', { with: ['Loose Tea'] }),
    kind('Tea Caddy', 12, 'An airtight tin that keeps loose tea fresh', 'Painted, Copper, Bamboo', { with: ['Loose Tea'] }),
    kind('Matcha', 21, 'Stone-ground green tea powder', 'Everyday, Ceremonial', { lasts: 50, with: ['Matcha Whisk'], next: ['Matcha Bowl'] }),
    kind('Matcha Whisk', 15, 'Whips green tea powder to a fine foam', 'Bamboo, Black Bamboo', { with: ['Matcha'] }),
    kind('Matcha Bowl', 26, 'A wide bowl for whisking green tea', 'Speckled, Indigo'),
    kind('Chai', 10, 'Black tea with warming spices', 'Masala, Vanilla, Ginger', { ...WINTER, lasts: 50 }),
  ] },
  { name: 'Baking', code: 'BAK', share: 13, brands: ['Millbrook Oven', 'Crumb & Co.', 'Hearthy'], kinds: [
    kind('Sourdough Starter', 11, 'A live culture, with a guide to your first loaf of bread', 'Rye, Wheat', { with: ['Bread Flour'], next: ['Proofing Basket'] }),
    kind('Bread Flour', 7, 'Stone-milled flour for bread and pizza', 'Strong White, Whole Wheat, Rye, Spelt, Malted', { lasts: 40 }),
    kind('Proofing Basket', 18, 'Holds bread dough in shape while it rises', 'Round, Oval, Long', { with: ['Dough Scraper', 'Scoring Knife'], next: ['Dutch Oven'] }),
    kind('Dough Scraper', 6, 'Lifts and divides sticky bread dough', 'Steel, Walnut, Flexible'),
    kind('Scoring Knife', 13, 'Cuts clean patterns into bread dough', 'Walnut, Brass'),
    kind('Dutch Oven', 89, 'Cast iron that traps steam for crusty bread', 'Indigo, Cream, Matte Black, Cherry', { next: ['Bread Knife'] }),
    kind('Bread Knife', 38, 'A long serrated blade for crusty loaves', 'Walnut, Olive Wood, Steel'),
    kind('Cake Pan', 19, 'Bakes evenly and lets go of the cake', 'Springform, Fluted, Square, Loaf', { with: ['Baking Paper', 'Cooling Rack'], next: ['Piping Set'] }),
    kind('Baking Paper', 5, 'Lines cake pans and cookie sheets', 'Unbleached, Precut', { lasts: 100 }),
    kind('Cooling Rack', 12, 'Lets air under cakes and cookies', 'Steel, Copper'),
    kind('Piping Set', 17, 'Bags and nozzles for decorating cakes', 'Starter, Deluxe'),
  ] },
  { name: 'Kitchen', code: 'KIT', share: 13, brands: ['Ironvale', 'Copperwick', 'Plain Table'], kinds: [
    kind('Skillet', 46, 'Sears on the stove and finishes in the oven', 'Cast Iron, Carbon Steel, Copper, Enamel', { with: ['Spatula', 'Pan Scrubber'], next: ['Saucepan'] }),
    kind('Saucepan', 54, 'A heavy base and a close lid, for any stove', 'Steel, Copper, Enamel'),
    kind('Spatula', 9, 'Turns food without scratching the pan', 'Olive Wood, Silicone, Bamboo'),
    kind('Pan Scrubber', 7, 'Cleans a skillet and spares its seasoning', 'Chainmail, Coconut', { lasts: 150 }),
    kind("Chef's Knife", 72, 'A forged eight-inch blade for everyday chopping', 'Walnut, Olive Wood, Steel, Hammered', { with: ['Cutting Board'], next: ['Whetstone', 'Paring Knife'] }),
    kind('Paring Knife', 26, 'A short forged blade for peeling and trimming', 'Walnut, Olive Wood, Steel'),
    kind('Cutting Board', 39, 'Thick wood that is kind to a knife', 'Walnut, Olive Wood, Bamboo, Maple', { next: ['Board Oil'] }),
    kind('Board Oil', 9, 'Keeps wooden boards and knife handles from drying out', 'Beeswax, Citrus', { lasts: 160 }),
    kind('Whetstone', 31, 'Puts the edge back on a knife', 'Two-Sided, Fine'),
    kind('Olive Oil', 16, 'Cold-pressed, for salads and the pan', 'Peppery, Mild, Lemon, Chili', { lasts: 70 }),
    kind('Apron', 29, 'Crosses at the back, with two deep pockets', 'Linen, Denim, Striped', { sizes: ['S/M', 'L/XL'] }),
  ] },
  { name: 'Garden', code: 'GAR', share: 13, brands: ['Thistledown', 'Greenhollow', 'Old Potter'], kinds: [
    kind('Seeds', 3.5, 'A packet to sow in the vegetable garden in spring', 'Tomato, Basil, Sweet Pea, Lettuce, Zucchini, Sunflower, Chili, Radish', { season: [3.4, 1.3], with: ['Seeds', 'Seed Tray', 'Plant Labels'], next: ['Garden Trowel', 'Plant Supports'] }),
    kind('Seed Tray', 9, 'Starts seeds on a windowsill', 'Rubber, Bamboo, Lidded', { season: [3.2, 1.2], with: ['Seed Compost'] }),
    kind('Seed Compost', 8, 'A fine, peat-free mix for sowing seeds', 'Coir, Organic', { season: [3.4, 1.4] }),
    kind('Plant Labels', 5, 'Twenty markers for rows of seeds', 'Slate, Copper, Bamboo', SPRING),
    kind('Garden Trowel', 17, 'Digs holes for seedlings and bulbs', 'Ash, Copper, Narrow', { ...SPRING, with: ['Garden Gloves'], next: ['Pruning Shears'] }),
    kind('Garden Gloves', 14, 'Keep thorns and soil off your hands', 'Leather, Canvas', { season: [5, 2.4], sizes: ['S', 'M', 'L'] }),
    kind('Plant Supports', 15, 'Hold up tomatoes, peas and tall flowers', 'Willow, Iron, Bamboo', { season: [5.7, 1.1], with: ['Garden Twine'] }),
    kind('Garden Twine', 4, 'Ties plants gently to their supports', 'Jute, Green', { season: [5.7, 1.8] }),
    kind('Pruning Shears', 33, 'Make clean cuts in roses, shrubs and fruit trees', 'Bypass, Anvil, Compact', { season: [8, 3] }),
    kind('Bulbs', 9, 'Plant in the fall for flowers in spring', 'Tulip, Daffodil, Crocus, Allium', { season: [10.2, 0.9], with: ['Bulbs', 'Garden Trowel'] }),
    kind('Bird Feeder', 21, 'Hangs from a branch and keeps seed dry', 'Cedar, Copper', { ...WINTER, with: ['Bird Food'] }),
    kind('Bird Food', 8, 'Feeds garden birds through the cold months', 'Sunflower, Suet', { ...WINTER, lasts: 45 }),
  ] },
  { name: 'Houseplants', code: 'PLA', share: 9, brands: ['Fernery Row', 'Sill & Stem'], kinds: [
    kind('Plant', 22, 'An easy houseplant in a nursery pot', 'Monstera, Snake, Pothos, Rubber, Spider, Jade, Prayer', { with: ['Plant Pot'], next: ['Plant Food', 'Watering Can', 'Plant'] }),
    kind('Plant Pot', 18, 'A pot and saucer for a houseplant', 'Terracotta, Speckled, Indigo, Concrete', { with: ['Potting Mix'], sizes: ['Small', 'Large'] }),
    kind('Potting Mix', 8, 'Drains freely, for repotting houseplants', 'Tropical, Cactus', { lasts: 170 }),
    kind('Plant Food', 10, 'A few drops in the water feed houseplants', 'Seaweed, Leafy', { lasts: 110 }),
    kind('Watering Can', 28, 'A long spout reaches every houseplant', 'Brass, Matte Black, Sage', { with: ['Plant Mister'] }),
    kind('Plant Mister', 15, 'A fine spray for tropical leaves', 'Brass, Glass'),
    kind('Grow Light', 42, 'Gives houseplants daylight on dark days', 'Clip-On, Pendant', WINTER),
  ] },
  { name: 'Outdoors', code: 'OUT', share: 9, brands: ['Northfold', 'Pinecrag', 'Wayfell'], kinds: [
    kind('Tent', 169, 'Pitches in five minutes and sheds the rain', 'Two-Person, Family, Ultralight', { ...SUMMER, with: ['Sleeping Bag', 'Camping Lantern'], next: ['Camp Stove'] }),
    kind('Sleeping Bag', 84, 'Warm in a tent from spring to fall', 'Down, Quilted, Double', { ...SUMMER, with: ['Sleeping Pad'] }),
    kind('Sleeping Pad', 48, 'Keeps a sleeping bag off the cold ground', 'Foam, Inflatable', SUMMER),
    kind('Camping Lantern', 27, 'Lights a tent for three nights on one charge', 'Solar, Brass, Pocket', { season: [7.5, 2.5] }),
    kind('Camp Stove', 56, 'Boils water at the campsite in three minutes', 'Folding, Two-Burner', { ...SUMMER, with: ['Stove Fuel'] }),
    kind('Stove Fuel', 7, 'A gas canister for a camp stove', 'All-Season, Compact', { ...SUMMER, lasts: 40 }),
    kind('Picnic Blanket', 44, 'Rolls up small, with a waterproof back', 'Tartan, Striped, Quilted', { season: [6.2, 1.4], with: ['Picnic Basket'] }),
    kind('Picnic Basket', 59, 'Carries lunch and plates for four', 'Willow, Insulated', { season: [6.2, 1.4] }),
    kind('Water Bottle', 23, 'Keeps drinks cold on a day of hiking', 'Steel, Sage, Cherry, Indigo'),
    kind('Hiking Socks', 16, 'Cushioned wool for long walks', 'Merino, Alpaca', { lasts: 220, sizes: ['S', 'M', 'L'] }),
  ] },
  { name: 'Home', code: 'HOM', share: 12, brands: ['Eider House', 'Lowland Loom', 'Emberly'], kinds: [
    kind('Candle', 19, 'A scented soy candle that burns for forty hours', 'Cedar, Fig, Lavender, Sea Salt, Amber, Bergamot', { lasts: 80, season: [12, 3.5], with: ['Matches'], next: ['Wick Trimmer'] }),
    kind('Matches', 6, 'Long matches for candles, in a glass jar', 'Black-Tipped, Rose-Tipped'),
    kind('Wick Trimmer', 12, 'Keeps a candle from smoking', 'Brass, Matte Black'),
    kind('Throw', 69, 'A warm woven blanket for the sofa', 'Merino, Tartan, Herringbone, Alpaca', { ...WINTER, with: ['Cushion'] }),
    kind('Cushion', 32, 'A feather cushion for the sofa, with a washable cover', 'Linen, Tartan, Herringbone, Velvet'),
    kind('Duvet Cover', 98, 'Bedding that gets softer with every wash', 'Linen, Percale, Flannel', { with: ['Pillowcases'], next: ['Fitted Sheet'], sizes: ['Twin', 'Queen', 'King'] }),
    kind('Pillowcases', 28, 'A pair, to match the rest of the bedding', 'Linen, Percale, Flannel'),
    kind('Fitted Sheet', 52, 'Bedding with deep corners that stay put', 'Linen, Percale, Flannel'),
    kind('Slippers', 36, 'Warm and quiet on cold floors', 'Felt, Sheepskin', { ...WINTER, sizes: ['S', 'M', 'L'] }),
  ] },
  { name: 'Bath', code: 'BTH', share: 9, brands: ['Saltmarsh', 'Willow Rinse'], kinds: [
    kind('Soap Bar', 6, 'A gentle plant-oil soap, cut by hand', 'Lavender, Oatmeal, Cedar, Sea Salt, Charcoal', { lasts: 55, with: ['Soap Dish', 'Soap Bar'], next: ['Shampoo Bar'] }),
    kind('Soap Dish', 11, 'Drains, so that a bar of soap lasts', 'Stoneware, Bamboo, Concrete'),
    kind('Shampoo Bar', 10, 'Washes hair for two months, with no bottle', 'Rosemary, Citrus, Coconut', { lasts: 70, with: ['Conditioner Bar'] }),
    kind('Conditioner Bar', 11, 'Softens hair after a shampoo bar', 'Rosemary, Citrus, Coconut', { lasts: 90 }),
    kind('Bath Towel', 31, 'Thick cotton that dries quickly', 'Waffle, Striped, Sage', { with: ['Hand Towel'], next: ['Bathrobe'] }),
    kind('Hand Towel', 14, 'Thick cotton, to match the bath towel', 'Waffle, Striped, Sage'),
    kind('Bathrobe', 74, 'Soft cotton to wrap up in after a bath', 'Waffle, Striped', { sizes: ['S/M', 'L/XL'] }),
    kind('Hand Cream', 12, 'Soothes dry hands in cold weather', 'Lavender, Oatmeal, Beeswax', { ...WINTER, lasts: 70 }),
  ] },
  { name: 'Christmas', code: 'XMS', share: 0, brands: ['Hollyberry Works', 'Emberly'], kinds: [
    kind('Christmas Ornaments', 16, 'A box of six for the Christmas tree', 'Glass, Felt, Brass, Paper', { ...CHRISTMAS, with: ['Christmas Lights'] }),
    kind('Christmas Lights', 22, 'Thirty feet of lights for the Christmas tree', 'Warm White, Colored', CHRISTMAS),
    kind('Christmas Wreath', 38, 'Hangs on the front door until the new year', 'Fir, Eucalyptus', CHRISTMAS),
    kind('Advent Calendar', 34, 'Twenty-four small surprises until Christmas', 'Tea, Chocolate, Candle', { season: [11.5, 0.45], next: ['Christmas Gift Wrap'] }),
    kind('Christmas Gift Wrap', 7, 'Three rolls of recyclable paper for presents', 'Holly, Tartan, Gold Star', { ...CHRISTMAS, with: ['Christmas Gift Tags'] }),
    kind('Christmas Gift Tags', 4, 'Twelve tags with string, for presents', 'Holly, Tartan, Gold Star', CHRISTMAS),
  ] },
];
